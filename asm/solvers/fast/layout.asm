; How the fast solver holds its sets, its nodes and its answer.
; A long is a 24-bit number: C:DE, or B:HL for a second one.

; A set has one bit for each tile, the largest tile lowest. The two bits below
; them are left clear, so that a set is also the low address byte of its record.
FIRST_TILE      equ 4

; A set's record is four bytes in the page BOUNDS and four in the page after it.
;                 BOUNDS + 0..2   + 3        DETAILS + 0   + 1   + 2          + 3
; tile            most            -          size          0     0            0
; pair            most            excess     size          sum   difference   quotient
; triple          most            page       size          list of large      bit
; four tiles      most            -          size          paired_most        -
; more            most            -          size
; A triple's values below 256 are its bit, in its page of SMALL_VALUES.
WIDE_TRIPLE     equ 0                   ; in place of the size, when most passes 16 bits
TRIPLES         equ 20
MAX_LARGE       equ 14                  ; no three tiles make more values from 256 to 65535

; A window holds the values from low to low + slack. A slack whose high byte is
; ENDLESS has overflowed, and stays as it is: the replay weeds out what it lets in.
ENDLESS         equ 255

; An operation joins the rest to the operand. It is the operator's character,
; plus REVERSED if the operand comes first.
REVERSED        equ 128
NO_OPERATION    equ 0

; A run takes its parts in rising rank. A tile's rank is its bit.
PAIR_RANK       equ 128                 ; plus the first tile's bit / FIRST_TILE
TRIPLE_RANK     equ 254
BARRED          equ 255

; The node is the set that is being split. The nodes above it wait on the stack,
; laid out alike; the last of them stands for the game and has NO_OPERATION.
node:
parent:         dw 0
slack:          dw 0
term_from:      db 0                    ; the lowest rank that may be added or subtracted,
factor_from:    db 0                    ; that may multiply,
divisor_from:   db 0                    ; and that may divide
rank:           db 0                    ; the part's
node_low:       dw 0
low_top:        db 0
link:                                   ; from here on, what an answer keeps of a node
operand_top:    db 0
operand:        dw 0                    ; a value of the part
operation:      db 0
node_set:       db 0
short:          db 0                    ; not zero if the rest cannot exceed low
rest:           db 0
node_end:       db BOUNDS               ; makes rest a pointer to its record

NODE_SIZE       equ node_end - node
LINK_SIZE       equ node_end - link
MAX_LINKS       equ 4                   ; the game's, and sets of six, five and four

; In:       A = a set, not empty
; Out:      B = its first tile; A = the others, and Z if there are none
; Destroys: C
take_first macro
        ld c,a
        neg
        and c
        ld b,a
        xor c
        endm
