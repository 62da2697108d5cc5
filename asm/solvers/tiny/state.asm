; What the search knows. Numbers have 24 bits, low byte first, and travel in A:HL and C:DE.

; The six ways in which a last step can join the part and the rest, as bits of a set.
ADDING          equ %000001             ; rest + part
SUBTRACTING     equ %000010             ; rest - part
MULTIPLYING     equ %000100             ; rest * part
DIVIDING        equ %001000             ; rest / part
SUBTRACTING_FROM equ %010000            ; part - rest
DIVIDING_INTO   equ %100000             ; part / rest

TERMS           equ ADDING | SUBTRACTING | SUBTRACTING_FROM
FACTORS         equ MULTIPLYING | DIVIDING | DIVIDING_INTO

; The expression that is being tried, with a slot for each tile. IX points into `hand`, at the
; last slot that is filled.
CHOSEN          equ MAX_TILES + 1       ; (ix + CHOSEN) is the slot's tile
JOIN            equ CHOSEN + MAX_TILES + 1 ; (ix + JOIN) joins it to the next: an ASCII operator,
ENDS_PART       equ %10000000           ; with this bit if the next begins the rest; or 0 at the end

hand:           ds MAX_TILES + 1        ; behind IX, the free tiles, largest first, and a zero
chosen:         ds MAX_TILES
                db ENDS_PART            ; the first slot begins a part too
joins:          ds MAX_TILES

; The node: the question in work, and the part that is being tried for it.
node:
last_rank:      db 0                    ; the rank and the role of the part that led here
last_role:      db 0                    ; 0 at the root
window_low:     ds 3                    ; the value must be from this
window_high:    ds 3                    ; up to this
rest_size:      db 0                    ; tiles in the rest
part_size:      db 0                    ; tiles in the part
part:           ds 3                    ; its value
rest_bound:     ds 3                    ; the rest cannot make more than this
rank:           db 0                    ; the part's place in the order of rule `runs`
NODE_SIZE       equ $ - node

; With `rank`, this is the question for the rest, laid out as the start of its node.
role:           db 0                    ; the ways that are of one run with the way undone
rest_low:       ds 3
rest_high:      ds 3
QUESTION_SIZE   equ $ - rank

best_gap:       dw 0
