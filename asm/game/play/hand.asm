; The player's numbers and steps, and the nearest that they have come.

; A slot holds a number: first the six tiles, then the result of each step.
SLOT_VALUE      equ 0
SLOT_SPENT_BY   equ SLOT_VALUE + NUMBER_SIZE    ; a step, counted from 1; 0 while it is free
SLOT_DIGITS     equ SLOT_SPENT_BY + 1           ; a string, to match what is typed
MAX_DIGITS      equ 10
SLOT_SIZE       equ SLOT_DIGITS + MAX_DIGITS + 1

; Put the tiles in hand, with no steps made.
; Destroys: AF, BC, DE, HL, IX
start_hand: proc
        local next_tile
        ld hl,0xFFFF
        ld (best_gap),hl
        xor a
        ld (step_count),a
next_tile:
        push af
        call find_tile
        ld de,0
        pop af
        push af
        call take_number
        repeat_for_tiles next_tile
        ret
        endp

; Make the next step. Its first number is already spent on it.
; In:       HL, DE = the slots of its two numbers, A = the operator
; Out:      carry if it is not allowed, and HL = a phrase that says why
; Destroys: AF, BC, DE, HL, IX
make_step:
        push de
        push de
        push af
        ld a,(step_count)
        call step_address
        push ix
        pop de
        ld bc,NUMBER_SIZE
        ldir
        pop af
        ld (de),a
        inc de
        pop hl
        ld c,NUMBER_SIZE
        ldir
        call calculate
        pop bc
        ret c
        load_long STEP_RESULT
        push bc
        pop ix
        call spend
        ld (step_count),a
        add a,MAX_TILES - 1
        call take_number
        or a
        ret

; In:       IX = a slot, for the next step to use
; Out:      A = that step
; Destroys: F
spend:  ld a,(step_count)
        inc a
        ld (ix + SLOT_SPENT_BY),a
        ret

; Free whatever is spent on the next step.
; Destroys: AF, B, DE, IX
release_numbers: proc
        local next_slot, passed
        ld ix,slots
        ld de,SLOT_SIZE
        ld b,MAX_TILES + MAX_STEPS
        ld a,(step_count)
        inc a
next_slot:
        cp (ix + SLOT_SPENT_BY)
        jr nz,passed
        ld (ix + SLOT_SPENT_BY),0
passed: add ix,de
        djnz next_slot
        ret
        endp

; Find a free number by the start of its digits. A count that takes in their end asks for them all.
; In:       HL = digits, C = how many bytes must match
; Out:      IX = its slot, or carry if there is none
; Destroys: AF, B, DE
find_number: proc
        local next_slot, matches, next_digit, done
        ld ix,slots
        ld a,(step_count)
        add a,MAX_TILES
        ld b,a
next_slot:
        ld a,(ix + SLOT_SPENT_BY)
        or a
        call z,matches
        ret z
        ld de,SLOT_SIZE
        add ix,de
        djnz next_slot
        scf
        ret

matches:
        push bc
        push hl
        call slot_digits
        pop de
        push de
next_digit:
        ld a,(de)
        xor (hl)
        jr nz,done
        inc de
        inc hl
        dec c
        jr nz,next_digit
done:   pop hl
        pop bc
        ret
        endp

; Put a number in hand. If it is the nearest yet, keep it with its steps, safe from any undo.
; In:       A = its slot's place, DE:HL = the number
; Destroys: AF, BC, DE, HL, IX
take_number:
        call slot_address
        ld (ix + SLOT_VALUE),l
        ld (ix + SLOT_VALUE + 1),h
        ld (ix + SLOT_VALUE + 2),e
        ld (ix + SLOT_VALUE + 3),d
        ld (ix + SLOT_SPENT_BY),0
        call new_line
        call add_long
        call slot_digits
        ex de,hl
        ld hl,line
        ld bc,MAX_DIGITS + 1
        ldir

        load_long SLOT_VALUE
        ld a,d
        or e
        ret nz
        ld b,h
        ld c,l
        call gap_of
        ld de,(best_gap)
        or a
        sbc hl,de
        ret nc
        add hl,de
        ld (best_gap),hl
        ld (best_answer + ANSWER_VALUE),bc
        ld a,(step_count)
        ld (best_answer + ANSWER_LENGTH),a
        ld hl,steps
        ld de,best_answer + ANSWER_STEPS
        ld bc,MAX_STEPS * STEP_SIZE
        ldir
        ret

; In:       IX = a slot
; Out:      HL = its digits
; Destroys: F, DE
slot_digits:
        push ix
        pop hl
        ld de,SLOT_DIGITS
        add hl,de
        ret

; In:       A = a place, from 0
; Out:      IX = the slot or the step there
; Destroys: AF, BC
slot_address:
        ld ix,slots
        ld bc,SLOT_SIZE
        jr skip_records
step_address:
        ld ix,steps
        ld bc,STEP_SIZE
skip_records:
        or a
        ret z
        add ix,bc
        dec a
        jr skip_records

step_count:     db 0
steps:          ds MAX_STEPS * STEP_SIZE
slots:          ds SLOT_SIZE * (MAX_TILES + MAX_STEPS)
best_gap:       dw 0
best_answer:    ds ANSWER_SIZE
