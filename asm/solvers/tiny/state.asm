; What the search knows. Numbers have 24 bits, low byte first, and travel in A:HL and C:DE.

; The six ways in which a last step can join the part and the rest, as bits of a set.
ADDING           equ %000001            ; rest + part
SUBTRACTING      equ %000010            ; rest - part
MULTIPLYING      equ %000100            ; rest * part
DIVIDING         equ %001000            ; rest / part
SUBTRACTING_FROM equ %010000            ; part - rest
DIVIDING_INTO    equ %100000            ; part / rest

TERMS            equ ADDING | SUBTRACTING | SUBTRACTING_FROM
FACTORS          equ MULTIPLYING | DIVIDING | DIVIDING_INTO

; The expression that is being tried has a slot for each tile. IX points into `hand`, at the
; last slot that is filled, and the tiles after that slot are free.
ENDS_PART       equ %10000000           ; marks a join between a part and its rest

hand:           ds MAX_TILES + 1        ; largest first, and then a zero
chosen:         ds MAX_TILES            ; the tile in each slot
                db ENDS_PART            ; the first slot begins a part too
joins:          ds MAX_TILES            ; the operator after each slot, in ASCII; 0 after the last

CHOSEN          equ chosen - hand       ; as in (ix + CHOSEN)
JOIN            equ joins - hand

; The node: the question in work, and the part that is being tried for it.
node:
last_role:      db 0                    ; TERMS, or the one way, that led here; 0 at the root
window_low:     ds 3                    ; the value must be from this
window_high:    ds 3                    ; up to this
rest_size:      db 0                    ; tiles in the rest
part_size:      db 0                    ; tiles in the part
part:           ds 3                    ; its value
rest_bound:     ds 3                    ; the rest cannot make more than this
second_bound:   ds 3                    ; and above this, it can make only rest_bound itself
NODE_SIZE       equ $ - node            ; it must be even, as the node is pushed in words

; The window that the rest is asked for.
rest_low:       ds 3
rest_high:      ds 3
WINDOW_SIZE     equ $ - rest_low

best_gap:       dw 0
