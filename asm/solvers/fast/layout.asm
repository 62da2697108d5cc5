; How the fast solver holds its sets, its lists and its nodes.
; A long is a 24-bit number, held in A:DE, C:DE or B:HL.

; A set has one bit for each tile, the largest tile lowest. The two bits below
; them are left clear, so that a set is also the low address byte of its record.
FIRST_TILE      equ 4
EVERY_TILE      equ 256 - FIRST_TILE

; A set's record is four bytes in the page BOUNDS and four in the next, DETAILS.
; In BOUNDS are its most, a long, and the set whose most bounds it in this round:
; itself, or its largest tiles while some are to be left over. In DETAILS are:
;   tile          0, the tile, 0, 0
;   pair          sum, the product's low byte, difference, quotient or 0
;   triple        its list less one (a word), its bit, its page of SMALL_VALUES
;   four tiles    the highest high byte of what two pairs make, their list (a word,
;                 0 until it is needed), how many tiles count in this round
;   more          -, -, -, how many tiles count in this round
; A pair's product has the high byte of its most. A triple's values below 256 are
; bits in SMALL_VALUES. Its list has the others in order, then LIST_END; only its
; product can be too large for the list.
LIST_END        equ 65535
TRIPLES         equ 20
FOURS           equ 15
SMALL_PAGES     equ (TRIPLES + 7) / 8
NO_TRIPLE       equ 255                 ; in COMMON_TILES
TRIPLE_LIST     equ 2 * (17 + 1)        ; the most bytes that a triple's list can take,
PAIRED_LIST     equ 2 * (42 + 1)        ; and that of four tiles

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
