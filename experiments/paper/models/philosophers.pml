/* N philosophers share N forks. The last takes them in the other order, so none starves in deadlock. */
bit fork[N];

active [N] proctype philosopher() {
  byte first = (_pid == N - 1 -> 0 : _pid);
  byte second = (_pid == N - 1 -> _pid : _pid + 1);
  do
  :: atomic { !fork[first] -> fork[first] = 1 }
     atomic { !fork[second] -> fork[second] = 1 }
     fork[first] = 0;
     fork[second] = 0
  od
}
