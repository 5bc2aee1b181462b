/* Two-phase commit with N participants: none commits unless all have voted to. */
mtype = { working, prepared, committed, aborted };
mtype decision = working;
byte votes;
bit vetoed;

active [N] proctype participant() {
  mtype state = working;
  if
  :: d_step { state = prepared; votes++ }
  :: d_step { state = aborted; vetoed = 1 }
  fi;
  d_step { decision != working -> assert(decision == aborted || state == prepared); state = decision }
  end: false
}

active proctype coordinator() {
  if
  :: d_step { votes == N -> decision = committed }
  :: d_step { vetoed -> decision = aborted }
  fi
}
