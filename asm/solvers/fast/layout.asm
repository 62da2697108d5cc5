; How the fast solver holds its sets, its lists and its nodes.
; A long is a 24-bit number, held in A:DE, C:DE or B:HL.

; A set has one bit for each tile, the largest tile lowest. The two bits below
; them are left clear, so that a set is also the low address byte of its record.
FIRST_TILE      equ 4
EVERY_TILE      equ 256 - FIRST_TILE

; A set's record is four bytes in the page BOUNDS and four in the next, DETAILS.
;               BOUNDS + 0..2   + 3     DETAILS + 0   + 1          + 2        + 3
; tile          most            size    0             0            0          0
; pair          most            size    sum           difference   quotient   excess
; triple        most            size    list                       bit        page
; four tiles    most            size    list, or 0 until it is needed
; A pair's product is most - excess. A triple's values below 256 are its bit in its
; page of SMALL_VALUES. A list holds the values from 256 up, in order, then LIST_END;
; its pointer is one byte short. Only a triple's product can be larger still.
LIST_END        equ 65535
TRIPLES         equ 20
FOURS           equ 15
SMALL_PAGES     equ (TRIPLES + 7) / 8
NO_TRIPLE       equ 255                 ; in COMMON_TILES
TRIPLE_LIST     equ 2 * (17 + 1)        ; the most bytes that a list can take
PAIRED_LIST     equ 2 * (42 + 1)

; A window holds the values from low to low + slack. A slack whose high byte is
; ENDLESS has overflowed, and stays so: the replay weeds out what it lets in.
ENDLESS         equ 255

; An operation joins the rest to the operand. It is the operator's character,
; plus REVERSED if the operand comes first.
REVERSED        equ 128
NO_OPERATION    equ 0

; A run takes its parts in rising rank. A tile's rank is its bit.
PAIR_RANK       equ 128                 ; plus its first tile's bit / FIRST_TILE
TRIPLE_RANK     equ 254
BARRED          equ 255

; Ask the rest for its values in a window, and pass each one to found.
; In:       A:DE = low, BC = slack
; Destroys: every register
ask:            db 0C3h                 ; a jump to the asker

; The node is the set that is being split. The nodes above it wait on the stack,
; laid out alike; the last of them stands for the game and has NO_OPERATION.
; Bytes that are read as one word lie together.
node:
asker:          dw 0                    ; the routine that suits the rest's size
parent:         dw 0
slack:          dw 0
term_from:      db 0                    ; the lowest rank that may be added or subtracted,
rank:           db 0
factor_from:    db 0                    ; that may multiply,
divisor_from:   db 0                    ; and that may divide
node_low:       dw 0
low_top:        db 0
link:                                   ; from here on, what an answer keeps of a node
operand_top:    db 0
operand:        dw 0                    ; a value of the part
operation:      db 0
node_set:       db 0
short:          db 0                    ; not zero if the rest cannot exceed low
rest:           db 0
node_end:       db DETAILS              ; makes rest a pointer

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

; Destroys: A
set_operation macro which
        ld a,which
        ld (operation),a
        endm

; Out:      A = the tiles of set A that do not follow a twin in it
; Destroys: F, BC
drop_twins macro
        if OPT_TWINS
        ld bc,(twins)
        ld b,a
        rlca
        and c
        cpl
        and b
        endif
        endm

; Return if the rest cannot reach A:DE.
; Destroys: F, HL
need_reach macro
        if OPT_REACH
        ld (asked_top),a
        ld hl,(rest)
        dec h
        set 0,l
        set 1,l
        ld l,(hl)
        ld a,(hl)
        sub e
        inc l
        ld a,(hl)
        sbc a,d
        inc l
        ld a,(hl)
        ld hl,asked_top
        sbc a,(hl)
        ret c
        ld a,(hl)
        endif
        endm

; In:       A = a pair
; Out:      DE = its product; HL = the address of the low byte
; Destroys: F
load_product macro
        ld l,a
        inc l
        ld h,BOUNDS
        ld d,(hl)
        inc h
        ld e,(hl)
        endm

; Set counted to the number of bits in members, while assembling.
count_members macro
counted defl (members & 1) + (members >> 1 & 1) + (members >> 2 & 1) + (members >> 3 & 1) + (members >> 4 & 1) + (members >> 5)
        endm
