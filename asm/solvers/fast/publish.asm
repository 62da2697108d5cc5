; Turn the best value and its links into steps. The lists hold values only, so the
; steps that make a value are searched for again.

; Destroys: every register
publish:
        ld hl,best_answer
        ld de,answer
        ld bc,ANSWER_SIZE
        ldir                            ; the search is over, so the links are free to hold it
        ld hl,block_steps
        ld (next_step),hl               ; where the first step goes
        ld de,(found_value)             ; C:DE = the value that was found
        ld bc,(found_value + 2)         ; into C
        ld a,(maker)                    ; and the tiles that make it
        call explain                    ; the steps to the value that was found,
        ld ix,four_link                 ; and then each link's, from the innermost out
        call publish_link               ; C:DE = the result so far
        ld ix,inner_link
        call publish_link
        ld ix,game_link
        call publish_link
        ld (block_value),de             ; an answer is a word
        ret

; Write the steps of a link's part, and then the step that joins it to the rest.
; In:       IX = the link, C:DE = the value of the rest
; Out:      C:DE = the result. No link changes nothing.
; Destroys: AF, B, HL
publish_link:
        ld a,(ix + LINK_OPERATION)
        and 255 - REVERSED              ; write_step puts the larger number first
        ret z                           ; NO_OPERATION
        push af                         ; the operator
        ld b,c                          ; B = the value's top byte
        push bc                         ; the value of the rest
        push de
        ld e,(ix + LINK_OPERAND)
        ld d,(ix + LINK_OPERAND + 1)
        ld c,(ix + LINK_TOP)            ; C:DE = the operand
        ld a,(ix + LINK_PART)
        call explain                    ; the steps that make the operand
        pop hl
        pop af
        ld b,a                          ; B:HL = the value of the rest
        pop af                          ; on into write_step

; In:       C:DE and B:HL = two longs, A = the operator
; Out:      C:DE = the result
; Destroys: AF, B, HL
write_step:
        push af                         ; the operator
        call larger_first               ; as the block wants them
        pop af
        call write_long                 ; the larger number
        push hl
        ld hl,(next_step)               ; just after the larger number
        ld (hl),a                       ; the operator
        inc hl
        ld (next_step),hl
        ld hl,block_length
        inc (hl)                        ; one more step
        pop hl
        call swap_longs                 ; so that write_long takes it
        call write_long                 ; the smaller number
        call swap_longs                 ; and back
        call apply                      ; on into write_long

; Write C:DE as the block's next number. Every register is kept.
write_long:
        push hl
        ld hl,(next_step)               ; where the number goes
        ld (hl),e                       ; low byte first
        inc hl
        ld (hl),d                       ; the high byte
        inc hl
        ld (hl),c                       ; the top byte
        inc hl
        inc hl                          ; the fourth byte is zero already
        ld (next_step),hl               ; just after it
        pop hl
        ret
