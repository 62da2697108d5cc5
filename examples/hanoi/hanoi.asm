; The Towers of Hanoi, as the bench measures it: moves are made, and nothing is drawn.

        org 32768

        include "methods.asm"

; The bench watches this label to see the moves.
move:   ret
