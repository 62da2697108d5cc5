; The player's arithmetic, in 32 bits. Nothing can overflow: the most that six of the 24 tiles
; make is 100 * 75 * 50 * 25 * 10 * 10, which needs 30.

LONG_BITS       equ 8 * NUMBER_SIZE

; In:       IX = a step, with its operands and operator
; Out:      its result; or carry, and HL = a phrase that says why there is none
; Destroys: AF, BC, DE, HL
calculate:
        load_long STEP_A
        call store_result
        ld a,(ix + STEP_OPERATOR)
        cp "*"
        jr z,product
        cp "/"
        jr z,quotient
        cp "-"
        jr z,difference
        call add_b
store_result:
        ld (ix + STEP_RESULT),l
        ld (ix + STEP_RESULT + 1),h
        ld (ix + STEP_RESULT + 2),e
        ld (ix + STEP_RESULT + 3),d
        or a
        ret

difference: proc
        local refuse
        call subtract_b
        jr c,refuse
        call is_zero
        jr nz,store_result
refuse: ld hl,negative_words
        scf
        ret
        endp

; Both of these start with a in the result, and shift it out from the top.
product: proc
        local next_bit
        call start_bits
next_bit:
        add hl,hl
        rl e
        rl d
        call shift_result
        call c,add_b
        dec a
        jr nz,next_bit
        jr store_result
        endp

quotient: proc
        local next_bit, too_small, counted
        call start_bits
next_bit:
        call shift_result
        adc hl,hl
        rl e
        rl d
        call subtract_b
        jr c,too_small
        inc (ix + STEP_RESULT)
        jr counted
too_small:
        call add_b
counted:
        dec a
        jr nz,next_bit
        call is_zero
        ret z
        ld hl,inexact_words
        scf
        ret
        endp

; Out:      DE:HL = 0, A = the bits to go through
start_bits:
        ld hl,0
        ld d,h
        ld e,l
        ld a,LONG_BITS
        ret

; Out:      carry = the bit that left the top of the result
shift_result:
        sla (ix + STEP_RESULT)
        rl (ix + STEP_RESULT + 1)
        rl (ix + STEP_RESULT + 2)
        rl (ix + STEP_RESULT + 3)
        ret

with_b macro operation
        or a
        ld c,(ix + STEP_B)
        ld b,(ix + STEP_B + 1)
        operation hl,bc
        ex de,hl
        ld c,(ix + STEP_B + 2)
        ld b,(ix + STEP_B + 3)
        operation hl,bc
        ex de,hl
        endm

; In:       DE:HL, IX = a step
; Out:      DE:HL plus or minus its b; carry if that is below zero
; Destroys: F, BC
add_b:  with_b adc
        ret
subtract_b:
        with_b sbc
        ret

; Out:      zero if DE:HL is; no carry
; Destroys: A
is_zero:
        ld a,h
        or l
        or d
        or e
        ret
