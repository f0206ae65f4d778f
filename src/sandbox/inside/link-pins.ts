import { constants } from 'node:fs';
import { PIN_FOLDER } from '../protocol.ts';

const O_PATH = 0o10000000;

/**
 * A Perl program, with the arguments `LINK… -- COMMAND…`. It makes each link a mount point, which can be neither removed
 * nor replaced, and then becomes the command. `mount` follows a link that it is given by name, so it gets a descriptor.
 * The links are reached by second mounts of their folders, which are then covered: at their usual paths they stay
 * links. This runs in a namespace of its own, from which the sandbox inherits the mounts.
 */
export const PIN_LINKS = String.raw`
sub mount { system('mount', '-n', '-c', @_) == 0 or exit 1 }
while ((my $link = shift) ne '--') {
  local $^F = 1 << 30; # Keeps the descriptor open for mount.
  sysopen(my $handle, $link, ${O_PATH | constants.O_NOFOLLOW}) or die "$link: $!\n";
  mount('--bind', '/dev/null', '/proc/self/fd/' . fileno $handle);
}
mount('-t', 'tmpfs', 'tmpfs', '${PIN_FOLDER}');
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
`;
