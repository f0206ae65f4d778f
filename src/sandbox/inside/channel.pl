# The supervisor's end of the protocol in ../protocol.ts.

open(my $channel, '+<&=', $CHANNEL_FD) or die "no channel: $!\n";

# The words of the next order; none once the run has gone. Lines that are no string are Node's receipts for sockets.
sub next_order {
  while (defined(my $line = readline $channel)) {
    return split /\0/, pack('H*', $1), -1 if $line =~ /^"([0-9a-f]+)"$/;
  }
  return;
}

sub tell_run { syswrite $channel, "$_[0]\n" }

# Listens on the sandbox's loopback, and hands the socket to the run, which accepts the connections outside.
# An address that cannot be had in here is left out.
sub hand_over {
  my ($host, $port) = @_;
  my ($AF_INET, $AF_INET6, $SOCK_STREAM, $SOL_SOCKET, $SCM_RIGHTS) = (2, 10, 1, 1, 1);
  my $address = $host eq '::1'
    ? pack('S n x19 C x4', $AF_INET6, $port, 1)
    : pack('S n C4 x8', $AF_INET, $port, split /\./, $host);
  socket(my $socket, unpack('S', $address), $SOCK_STREAM, 0) or return;
  bind($socket, $address) && listen($socket, 511) or return;
  # What process.send(news, server) writes in Node.
  my $news = qq({"type":"listening","address":{"host":"$host","port":$port}});
  my $line = qq({"cmd":"NODE_HANDLE","type":"net.Server","msg":$news}\n);
  my $iovec = pack 'P Q', $line, length $line;
  my $cmsghdr = pack 'Q i i i x4', 20, $SOL_SOCKET, $SCM_RIGHTS, fileno $socket;
  my $msghdr = pack 'x16 P Q P Q x8', $iovec, 1, $cmsghdr, length $cmsghdr;
  syscall($SYS_SENDMSG, $CHANNEL_FD, $msghdr, 0) == length $line or die "a socket was not handed over: $!\n";
}
