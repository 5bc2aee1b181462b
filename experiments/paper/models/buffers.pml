/* A line of three buffers with N places each, between a producer and a consumer. */
short held[3];

active proctype producer() { do :: d_step { held[0] < N -> held[0]++ } od }

active [2] proctype mover() {
  do :: d_step { held[_pid - 1] > 0 && held[_pid] < N -> held[_pid - 1]--; held[_pid]++ } od
}

active proctype consumer() { do :: d_step { held[2] > 0 -> held[2]-- } od }
