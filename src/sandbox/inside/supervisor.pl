# The first process in the sandbox. It confirms the sandbox, runs the command and passes signals on to it.
# A second Node would double the time to start, and sh can neither listen on a socket nor tell a death by signal from an
# exit code. So this is Perl, with no modules.

# How far apart one signal reaches the supervisor and `run`, when it is sent to their whole group.
my $ECHO_SECONDS = 0.05;

sub text_of { local $/; open(my $file, '<', $_[0]) or return ''; scalar readline $file }
sub now { text_of('/proc/uptime') + 0 }
sub pause { select undef, undef, undef, $ECHO_SECONDS / 5 for 1 .. 5 } # A signal cuts one step short.
# The fields after the name: state, parent, group, session, terminal.
sub status_of { split ' ', text_of("/proc/$_[0]/stat") =~ s/.*\)//sr }

# A file that was opened outside could be opened again through /proc, for writing. So it is opened afresh in here,
# unless it is out of sight, as a here-document is.
sub take_input {
  my $given = "/proc/self/fd/$INPUT_FD";
  my $path = readlink $given;
  my $is_unread = text_of("/proc/self/fdinfo/$INPUT_FD") =~ /^pos:\s+0$/m;
  return if -f $given && $is_unread && (stat $given)[1] == (stat $path)[1] && open STDIN, '<', $path;
  open(STDIN, '<&', $INPUT_FD) or die "no input: $!\n";
}

# A descriptor that the caller left open leads past the mounts.
sub close_inherited {
  opendir(my $folder, '/proc/self/fd') or die "/proc/self/fd: $!\n";
  my @open = grep { $_ > $CHANNEL_FD } readdir $folder;
  closedir $folder;
  syscall($SYS_CLOSE, $_ + 0) for @open;
}

sub give_up {
  my ($code, $name, $why) = @_;
  $name =~ s/([^ -~])/sprintf '\x%02x', ord $1/ge;
  print STDERR "ruleseal: $name: $why\n";
  exit $code;
}

sub become_command {
  my ($cwd, $count, @words) = @_;
  my @command = splice @words, 0, $count;
  my ($F_GETFL, $F_SETFL, $O_NONBLOCK) = (3, 4, 04000);
  fcntl $_, $F_SETFL, fcntl($_, $F_GETFL, 0) & ~$O_NONBLOCK for *STDIN, *STDOUT, *STDERR;
  chdir $cwd or give_up(126, $cwd, "the sandbox cannot enter this folder: $!");
  %ENV = map { split /=/, $_, 2 } @words;
  exec { $command[0] } @command;
  # A search of PATH ends in EACCES if one of its folders is closed to this user.
  my $is_missing = $! == $ENOENT || $! == $EACCES && $command[0] !~ m(/);
  give_up(126, $command[0], "cannot be run: $!") if !$is_missing;
  my $hint = $command[0] =~ /[\s=|;]/ ? ". For a line of shell, use: sh -c '...'" : '';
  give_up(127, $command[0], "command not found in the sandbox$hint");
}

my (undef, $count, @words) = next_order() or exit 1;
my $fault = probe(splice @words, 0, $count);
hand_over(splice @words, 0, 2) while @words && !$fault;
tell_run('{"type":"probed","fault":"' . unpack('H*', $fault) . '"}');
exit 1 if $fault;

my ($order, @start) = next_order();
exit 1 if $order ne 'start';
take_input();
open(STDERR, '>&', $ERRORS_FD) or die "no stderr: $!\n";
close_inherited();

# What the terminal sends reaches the command by itself, and must not reach it twice.
my @relayed = split ' ', $RELAYED_SIGNALS;
my %heard;
$SIG{$_} = sub { $heard{$_[0]} = now() } for @relayed;
my $command = fork // die "fork: $!\n";
if (!$command) {
  $SIG{$_} = 'DEFAULT' for @relayed;
  become_command(@start);
}

# One process waits for orders and one for the command, so that neither misses its news while waiting for the other.
if (!(fork // die "fork: $!\n")) {
  while (my (undef, $signal) = next_order()) {
    my $since = now() - 10 * $ECHO_SECONDS;
    pause();
    kill $signal, $command if $heard{$signal} < $since;
  }
  kill 'KILL', getppid;
  exit;
}

my $WUNTRACED = 2;
while (waitpid($command, $WUNTRACED) == $command) {
  if (!kill 0, $command) {
    tell_run(sprintf '{"type":"ended","code":%d,"signal":%d}', $? >> 8, $? & 127);
    last;
  }
  # A program that handles Ctrl-Z stops only itself, and the shell is waiting for the whole job.
  # After the pause, a job that was stopped as a whole has been continued as a whole.
  pause();
  kill 'TSTP', 0 if (status_of($command))[0] eq 'T' && (status_of('self'))[4];
}
