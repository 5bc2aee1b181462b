/* A token goes round a ring of N stations, each of which may want it at any time. */
byte token, inside;
bit wants[N];

active [N] proctype station() {
  do
  :: d_step { !wants[_pid] -> wants[_pid] = 1 }
  :: d_step { token == _pid && wants[_pid] -> inside++; assert(inside == 1) }
     d_step { inside--; wants[_pid] = 0; token = (token + 1) % N }
  :: d_step { token == _pid && !wants[_pid] -> token = (token + 1) % N }
  od
}
