# Arguments: LINK... -- COMMAND...
# Makes each link a mount point, which can be neither removed nor replaced, and then becomes the command.
# `mount` follows a link that it is given by name, so it gets a descriptor. The links are reached through second mounts
# of their folders, which are then covered, so at their usual paths they stay links. This runs in a namespace of its own,
# and the sandbox inherits its mounts.

sub mount { system('mount', '-n', '-c', @_) == 0 or exit 1 }
while ((my $link = shift) ne '--') {
  local $^F = 1 << 30; # Keeps the descriptor open for mount.
  sysopen(my $handle, $link, $OPEN_LINK) or die "$link: $!\n";
  mount('--bind', '/dev/null', '/proc/self/fd/' . fileno $handle);
}
mount('-t', 'tmpfs', 'tmpfs', $PIN_FOLDER);
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
