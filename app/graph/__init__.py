"""The computational graph of a layer or of a whole program, a step at a time.

`lines` watches the code run, and `nodes` joins that with the tape into named arrays. `layer` and
`program` each make a `Walk` through those. `view` shows one step of a walk: `folding` chooses what
is drawn, `layout` places it, and `working` writes out one cell.
"""
