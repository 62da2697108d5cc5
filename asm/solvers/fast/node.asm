; A node: a window that is being worked backward, and the link that is being undone.
;
; A window holds the values from low to low + slack. In registers it is A:DE = low and
; BC = slack. A slack whose high byte is ENDLESS has overflowed, and stays so; `found`
; weeds out what that lets in.
;
; The search is at most three nodes deep: the game's, an inner one that takes off a second
; part, and one of four tiles. Each has its own code, with its fields at fixed addresses.

ENDLESS         equ 255

; A node's fields.
NODE_LOW        equ 0
NODE_TOP        equ 2                   ; low's top byte
NODE_SLACK      equ 3
NODE_ALLOWED    equ 5                   ; the operations that it may undo
NODE_SIZE       equ 6

; A link is the step that joins the rest of the tiles to a part of them.
LINK_OPERAND    equ 0                   ; a value of the part,
LINK_TOP        equ 2                   ; and that value's top byte
LINK_OPERATION  equ 3
LINK_PART       equ 4
LINK_SIZE       equ 5

; An operation is the operator's character, plus REVERSED if the operand comes first.
REVERSED        equ 128
NO_OPERATION    equ 0                   ; the link is not in use

; The bits of NODE_ALLOWED.
MAY_MULTIPLY    equ 1
MAY_DIVIDE      equ 2
MAY_DIVIDE_INTO equ 4
MAY_ADD         equ 8                   ; rest + operand, and operand - rest
MAY_SUBTRACT    equ 16
AS_FACTOR       equ MAY_MULTIPLY + MAY_DIVIDE + MAY_DIVIDE_INTO
AS_TERM         equ MAY_ADD + MAY_SUBTRACT
AS_ANYTHING     equ AS_FACTOR + AS_TERM

; Out:      A:DE = the node's low, BC = its slack
load_window macro node
        ld de,(node + NODE_LOW)         ; low's low word,
        ld a,(node + NODE_TOP)          ; and its top byte
        ld bc,(node + NODE_SLACK)
        endm

; In:       A:DE = the node's new low, BC = its new slack
store_window macro node
        ld (node + NODE_LOW),de         ; low's low word,
        ld (node + NODE_TOP),a          ; and its top byte
        ld (node + NODE_SLACK),bc
        endm

; Destroys: A
set_operation macro link, operation
        ld a,operation
        ld (link + LINK_OPERATION),a    ; for found to play forward
        endm

; Note an operation, and load all that undoing it takes.
; In:       A = the operation
; Out:      A:DE = low, BC = slack, HL = the operand
load_operation macro node, link
        ld (link + LINK_OPERATION),a    ; for found to play forward
        load_window node
        ld hl,(link + LINK_OPERAND)
        endm

; Undo one operation, and ask for the window that results unless it is empty. `load` is the
; node's routine of load_operation.
; Destroys: every register
undo_and_ask macro load, operation, undo, ask
        ld a,operation
        call load                       ; the window and the operand
        call undo                       ; A:DE and BC = the window that the rest must hit
        call nc,ask                     ; unless it is empty
        endm

; The same for rest * operand and rest / operand, which are the commonest, without the first call.
; Destroys: every register
undo_factor macro node, link, operation, undo, ask
        ld a,operation
        load_operation node, link
        call undo                       ; A:DE and BC = the window that the rest must hit
        call nc,ask                     ; unless it is empty
        endm

; Jump to `below` if the operand is plainly below low, and cannot be divided down to it.
; Destroys: F, DE, HL
need_operand_at_low macro node, link, below
        ld hl,(link + LINK_OPERAND)
        ld de,(node + NODE_LOW)
        or a
        sbc hl,de                       ; undo_divide_into looks at low's top byte
        jr c,below                      ; the operand is below low's low word
        endm

; Jump to `reaches_low` if the operand may be as large as low.
; In:       DE = the operand, and no carry
; Out:      HL = low - the operand, in the low word
; Destroys: F
need_operand_below_low macro node, reaches_low
        ld hl,(node + NODE_LOW)
        sbc hl,de
        jr c,reaches_low                ; the operand is the larger, or the top byte lends
        jr z,reaches_low                ; the rest's window would start at zero
        endm

; Undo rest + operand in the usual case, and ask.
; In:       HL as need_operand_below_low leaves it
; Destroys: every register
add_operand macro node, link, ask
        set_operation link, '+'
        ex de,hl                        ; the window moves down, stays clear of zero,
        ld a,(node + NODE_TOP)          ; and borrows nothing from the top byte
        ld bc,(node + NODE_SLACK)       ; the slack is as it was
        call ask
        endm

; Undo rest + operand and operand - rest, whichever of the two numbers is the larger.
; Destroys: every register
add_large_operand macro load, ask
        undo_and_ask load, '+', undo_add, ask
        undo_and_ask load, '-' + REVERSED, undo_subtract_from, ask
        endm

; Undo rest - operand.
; Out:      A:DE and BC = the window that the rest must hit, or carry if it is past 24 bits
; Destroys: HL
subtract_operand macro node, link
        set_operation link, '-'
        ld hl,(node + NODE_LOW)
        ld de,(link + LINK_OPERAND)
        ld a,(node + NODE_TOP)
        add hl,de                       ; the window moves up
        adc a,0                         ; carry past 24 bits
        ex de,hl                        ; A:DE = the new low
        ld bc,(node + NODE_SLACK)       ; the slack is as it was
        endm

; The body of a routine that puts an operand to each operation that a node allows.
; `ask` is called with each window that the rest would have to hit. The inner node has two
; more tests: see has_ratio_with_divisor and divisors.asm.
; In:       HL = the operand, below 32768
; Destroys: every register
try_operand macro node, link, ask, is_inner
        local not_one, not_multiplied, as_term, subtract, reaches_low, not_divided_into, load
        ld (link + LINK_OPERAND),hl     ; for found, and for each operation below
        ld a,(node + NODE_ALLOWED)
        and AS_FACTOR
        jr z,as_term                    ; the node allows terms only
        if OPT_ONES
        dec l                           ; zero if its low byte is 1
        jr nz,not_one                   ; by its low byte,
        inc h
        dec h                           ; or else by its high byte
        jr z,as_term                    ; * 1 and / 1 are idle
not_one:
        endif
        rrca                            ; MAY_MULTIPLY
        jr nc,not_multiplied            ; it may not multiply
        if is_inner and OPT_RUNS
        and MAY_DIVIDE_INTO / 2         ; its bit has been rotated
        call z,has_ratio_with_divisor   ; the window came from a divisor
        jr z,not_multiplied             ; they have a whole ratio
        endif
        undo_factor node, link, '*', undo_multiply, ask
not_multiplied:
        ld a,(node + NODE_ALLOWED)
        and MAY_DIVIDE
        jr z,as_term                    ; it may not divide
        if is_inner and OPT_REACH and OPT_RUNS
        ld de,(link + LINK_OPERAND)
        ld hl,(divisor_limit)
        sbc hl,de                       ; the AND left no carry
        call c,check_large_divisor      ; it is past the limit
        jr c,as_term                    ; the triple has no value that it could divide
        endif
        undo_factor node, link, '/', undo_divide, ask
as_term:
        ld de,(link + LINK_OPERAND)     ; the operand again
        ld a,(node + NODE_ALLOWED)
        or a                            ; no carry
        need_operand_below_low node, reaches_low
        and MAY_ADD
        jr z,subtract                   ; it may not be added
        add_operand node, link, ask
subtract:
        ld a,(node + NODE_ALLOWED)
        and MAY_SUBTRACT
        ret z                           ; it may not be subtracted
        subtract_operand node, link
        jp nc,ask                       ; unless the window is past 24 bits
        ret
reaches_low:                            ; only such an operand can be divided or subtracted from
        and MAY_DIVIDE_INTO
        jr z,not_divided_into
        if OPT_ONES
        dec de
        ld a,d
        or e                            ; zero for a 1
        jr z,not_divided_into
        endif
        undo_and_ask load, '/' + REVERSED, undo_divide_into, ask
not_divided_into:
        ld a,(node + NODE_ALLOWED)
        and MAY_ADD
        jr z,subtract                   ; it may not be added
        add_large_operand load, ask
        jr subtract                     ; on with the last operation
load:   load_operation node, link
        ret
        endm
