; The Spectrum's answer: calls the solver, and says what it came back with.

; The parameter block: see docs/parameter-block.md.
block_count     equ SOLVER + 4
block_limit     equ block_count + GAME_SIZE
block_status    equ block_limit + 2
block_length    equ block_status + 1
block_value     equ block_length + ANSWER_VALUE

FRAMES_PER_SLIP equ 312                 ; so many frames of 0.02 s count 0.01 s too much

; Solve the game in hand, within the time on the clock.
; Out:      the block's outputs, (solving_frames)
; Destroys: every register but IY and HL'
run_solver:
        ld hl,tile_count
        ld de,block_count
        ld bc,GAME_SIZE
        ldir
        call clock_frames
        ld (block_limit),hl
        halt                            ; so that whole frames are counted, and read untorn
        ld hl,(FRAMES)
        push hl
        call SOLVER
        halt
        ld hl,(FRAMES)
        pop de
        or a
        sbc hl,de
        ld (solving_frames),hl
        ret

; Say how near a value is to the target.
; In:       HL = the value, or 0 for no answer
; Destroys: AF, BC, DE, HL
say_verdict: proc
        local no_answer
        ld a,h
        or l
        jr z,no_answer
        push hl
        call gap_of
        ld b,h
        ld c,l
        pop de
        ld hl,away_words
        ld a,ON_BLACK + YELLOW
        jp nz,say_message
        ld a,REACHED_TARGET
        call paint_target
        ld hl,exact_words
        ld a,REACHED_TARGET
        jp say_message
no_answer:
        ld hl,no_answer_words
        ld a,ON_BLACK + YELLOW
        jp say_message
        endp

; Make the line what the solver's answer is worth, and how long it took.
; Destroys: AF, BC, DE, HL
effort_line: proc
        call claim
        call phrase_line
        ld hl,(solving_frames)
        ld d,h
        ld e,l
        ld bc,FRAMES_PER_SLIP
        call divide_small
        ex de,hl
        add hl,hl
        ld c,a
        ld b,0
        sbc hl,bc                       ; hundredths of a second
        ld c,100
        call divide_small
        push hl
        ld e,a
        ld d,b
        ld hl,whole_words
        call add_phrase
        pop hl
        ld c,10
        call divide_small
        ld e,a
        ld d,b
        ld c,l
        ld hl,fraction_text
        jp add_string
        endp

; Out:      HL = the most that can truly be said of the solver's answer
; Destroys: AF, DE
claim:  ld hl,(block_value)
        ld a,h
        or l
        ex de,hl
        ld hl,nothing_words
        ret z
        ex de,hl
        call gap_of
        ld hl,found_words
        ret z
        if SOLVER_IS_COMPLETE
        ld a,(block_status)
        cp FINISHED
        ld hl,optimal_words
        ret z
        endif
        ld hl,unproved_words
        ret

; In:       HL = the dividend, BC = the divisor; the quotient is below 256
; Out:      A = the quotient, HL = the remainder
; Destroys: F
divide_small: proc
        local again
        xor a
again:  inc a
        sbc hl,bc
        jr nc,again
        add hl,bc
        dec a
        ret
        endp

; Wait for the player to have read the answer.
; Out:      zero for another game, or else back to the menu
; Destroys: AF, BC, DE, HL
ask_for_more: proc
        local ask
        call forget_key                 ; one typed too late must not sweep the answer away
        ld hl,next_keys_words
        call say_in_footer
ask:    call wait_key
        cp " "
        ret z
        cp "m"
        jr nz,ask
        or a
        ret
        endp

solving_frames: dw 0
