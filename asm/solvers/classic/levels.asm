; The levels of the search. The depth is known, so each has its own code and its own step, and
; nothing is indexed. Nineteen operations in twenty are on two or three numbers: those levels
; keep the hand as it is and work in registers.
;
; search_<level>   tries every pair of the hand, and leaves the hand as it found it
; operate_<level>  tries the pair in HL and DE
; keep_<level>     takes the operator in A and the result in HL, and gives DE and BC back

; In:       HL, DE = two numbers
; Out:      DE = a, the larger, BC = b
larger_first macro
        local ordered
        ld a,e
        sub l
        ld a,d
        sbc a,h
        jr nc,ordered
        ex de,hl
ordered:
        ld b,h
        ld c,l
        endm

note_pair macro level
        ld (step_of_ ## level + TRAIL_A),de
        ld (step_of_ ## level + TRAIL_B),bc
        endm

recall_pair macro level
        ld de,(step_of_ ## level + TRAIL_A)
        ld bc,(step_of_ ## level + TRAIL_B)
        endm

note_result macro level
        ld (step_of_ ## level + TRAIL_OPERATOR),a
        ld (step_of_ ## level + TRAIL_RESULT),hl
        test_window
        ld de,step_of_ ## level
        call nc,consider
        endm

search_two:
        ld hl,(hand)
        ld de,(hand + 2)
operate_two:
        larger_first
        try_operations two, 1
keep_two:
        note_pair two
        note_result two
        recall_pair two
        ret

pair_of_three macro slot_i, slot_j, other
        ld hl,(hand + 2 * other)
        ld (third),hl
        ld hl,(hand + 2 * slot_i)
        ld de,(hand + 2 * slot_j)
        endm

search_three:
        check_clock
        pair_of_three 0, 1, 2
        call operate_three
        pair_of_three 0, 2, 1
        call operate_three
        pair_of_three 1, 2, 0
operate_three:
        larger_first
        note_pair three
        try_operations three, 0
keep_three:
        note_result three
        ld de,0
third   equ $ - 2                       ; the number outside the pair
        call operate_two
        recall_pair three
        ret

; The result replaces slot i and the last number moves to slot j.
upper_level macro level, count, below
        local last_slot, slot_i, next_i, next_j
last_slot equ hand + 2 * (count - 1)
search_ ## level:
        check_clock
        ld hl,hand
next_i: ld (slot_i),hl
        ld d,h
        ld e,l
next_j: inc de
        inc de
        ld c,(hl)
        inc hl
        ld b,(hl)
        ex de,hl
        push bc
        push hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        push de                         ; the stack: slot j's number, slot j, slot i's number
        ld a,(last_slot + 1)
        ld (hl),a
        dec hl
        ld a,(last_slot)
        ld (hl),a
        ld h,b
        ld l,c
        call operate_ ## level
        pop bc
        pop hl
        call put_back
        ex de,hl
        pop bc
        ld hl,(slot_i)
        call put_back
        ld a,e
        cp low last_slot
        jr nz,next_j
        inc hl
        inc hl
        cp l
        jr nz,next_i
        ret
operate_ ## level:
        larger_first
        note_pair level
        try_operations level, 0
keep_ ## level:
        ld (0),hl
slot_i  equ $ - 2
        note_result level
        call search_ ## below
        recall_pair level
        ret
        endm

        upper_level four, 4, three
        upper_level five, 5, four
        upper_level six, 6, five

; In:       HL = a slot, BC = its number
put_back:
        inc hl
        ld (hl),b
        dec hl
        ld (hl),c
        ret
