# Confirms the sandbox from inside.

# Really writes, in a way that leaves everything as it was if the write goes through. If not, $! says why.
sub can_write {
  my ($path) = @_;
  my $mode = (stat $path)[2] // return 0;
  if (-f _) {
    return 1 if open my $file, '+<', $path;
  } elsif (-d _) {
    my $name = "$path/.ruleseal-probe-" . int rand 1e15;
    if (mkdir $name) { rmdir $name; return 1 }
  } else {
    return chmod $mode, $path;
  }
  # A refusal by permissions says nothing about the mount, and the owner could lift it.
  return ($! == $EACCES || $! == $EPERM || $! == $ETXTBSY) && chmod $mode, $path;
}

# Says why this process is not confined as it should be. The answer is empty if it is.
sub probe {
  for my $path (@_) {
    # Root sees into more folders outside than it does in here.
    next if !-e $path && $! == $EACCES;
    return "a write to $path went through" if can_write($path);
    return qq(a write to $path ended in "$!", not in "Read-only file system") if $! != $EROFS;
  }
  my $status = text_of('/proc/self/status');
  return 'the process still has capabilities' if $status !~ /^CapPrm:\s+0+$/m;
  return $status =~ /^Seccomp:\s+2$/m ? '' : 'the system call filter is not in force';
}
