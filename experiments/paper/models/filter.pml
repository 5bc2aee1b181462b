/* Peterson's filter lock: N processes pass N - 1 levels, each of which holds one of them back. */
byte level[N], victim[N], inside;

active [N] proctype process() {
  byte mine, other;
  do
  :: mine = 1;
     do
     :: mine < N ->
        d_step { level[_pid] = mine; victim[mine] = _pid; other = 0 }
        do
        :: d_step { other < N && (other == _pid || level[other] < mine) -> other++ }
        :: other == N || victim[mine] != _pid -> break
        od;
        atomic { mine++; other = 0 }
     :: else -> break
     od;
     atomic { inside++; assert(inside == 1) }
     d_step { inside--; level[_pid] = 0 }
  od
}
