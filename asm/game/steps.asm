; Shows steps. The player's are laid out as the solver's are.

; An answer, as in the parameter block.
ANSWER_LENGTH   equ 0
ANSWER_VALUE    equ 1
ANSWER_STEPS    equ ANSWER_VALUE + NUMBER_SIZE
ANSWER_SIZE     equ ANSWER_STEPS + MAX_STEPS * STEP_SIZE

RESULTS_PAST_MIDDLE equ 4

; DE:HL = the number at IX + offset.
load_long macro offset
        ld l,(ix + offset)
        ld h,(ix + offset + 1)
        ld e,(ix + offset + 2)
        ld d,(ix + offset + 3)
        endm

; Show an answer's steps, a row each, with their results in line as far as there is room.
; An answer with no steps is a tile, which is shown alone.
; In:       IX = the answer, B, C = the first cell, E = the width, A = the ink of the results
; Destroys: AF, B, D, HL, IX
show_answer: proc
        local make_room, show_step, indent, tile_alone, results_column
        ld (result_ink),a
        ld a,(ix + ANSWER_LENGTH)
        or a
        jr z,tile_alone
        ld a,e
        srl a
        add a,RESULTS_PAST_MIDDLE
        ld (results_column),a
        ld hl,make_room
        call for_each_step
        ld hl,show_step
        jr for_each_step

make_room:
        ld a,(result_start)
        ld hl,results_column
        cp (hl)
        ret c
        ld (hl),a
        ret

show_step:
        ld a,ON_BLACK + WHITE
        call spare_room
        ld a,(results_column)
        ld hl,result_start
        sub (hl)
        cp d
        jr nc,indent
        ld d,a
indent: jp show_field

tile_alone:
        push de
        ld l,(ix + ANSWER_VALUE)
        ld h,(ix + ANSWER_VALUE + 1)
        call number_line
        pop de
        ld a,ON_BLACK + WHITE
        jp show_centred

results_column: db 0
        endp

; Make the line each step in turn, and call a routine, which must keep E and IX.
; In:       IX = an answer with steps, E = the width to fit, HL = the routine
; Destroys: AF
for_each_step: proc
        local next_step, routine
        push ix
        ld a,(ix + ANSWER_LENGTH)
        push de
        ld de,ANSWER_STEPS
next_step:
        add ix,de
        pop de
        push af
        push hl
        call step_line
        pop hl
        push hl
        call routine
        pop hl
        pop af
        push de
        ld de,STEP_SIZE
        dec a
        jr nz,next_step
        pop de
        pop ix
        ret
routine:
        jp (hl)
        endp

; Make the line a step. To fit, it gives up the spaces around its operator, then those around its
; equals sign, and then all but its result.
; In:       IX = the step, E = the width to fit, (result_ink)
; Out:      (result_start) = the width of what comes before the result
; Destroys: AF, HL
step_line: proc
        local NO_SPACE, whole_step, from_equals, add_sign, operator_spacer, equals_spacer
NO_SPACE equ WHITE                      ; an ink takes no room
        ld hl,256 * " " + " "
        call whole_step                 ; 450 + 100 = 550
        ret nc
        ld hl,256 * " " + NO_SPACE
        call whole_step                 ; 450+100 = 550
        ret nc
        ld hl,256 * NO_SPACE + NO_SPACE
        call whole_step                 ; 450+100=550
        ret nc
        push de
        call new_line
        ld a,ELLIPSIS                   ; stands for both operands
        call add_character
        jr from_equals

; L = what stands around the operator, and H around the equals sign. Gives carry if too wide.
whole_step:
        ld (operator_spacer),hl         ; and equals_spacer
        push de                         ; the width
        call new_line
        load_long STEP_A
        call add_long
        ld a,(operator_spacer)
        ld l,(ix + STEP_OPERATOR)
        call add_sign
        load_long STEP_B
        call add_long
from_equals:
        ld a,(equals_spacer)
        ld l,"="
        call add_sign
        ld a,(line_width)
        ld (result_start),a
        ld a,(result_ink)
        call add_character
        load_long STEP_RESULT
        call add_long
        pop de
        ld a,e
        ld hl,line_width
        cp (hl)                         ; carry if the line is wider than its room
        ret

; L = the sign, A = what stands on each side of it.
add_sign:
        ld h,a
        call add_character
        ld a,l
        call add_character
        ld a,h
        jp add_character

operator_spacer: db 0
equals_spacer:  db 0
        endp

result_ink:     db 0
result_start:   db 0
