/* A ticket lock for N processes, with tickets counted modulo N. */
byte next, serving, inside;

active [N] proctype process() {
  byte ticket;
  do
  :: d_step { ticket = next; next = (next + 1) % N }
     d_step { serving == ticket -> inside++; assert(inside == 1); ticket = 0 }
     d_step { inside--; serving = (serving + 1) % N }
  od
}
