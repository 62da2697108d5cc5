; Says what the solver came back with.

FRAMES_PER_SLIP equ 312                 ; so many frames of 0.02 s count 0.01 s too much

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
claim:  ld hl,(spectrum_answer + ANSWER_VALUE)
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
        call is_limited
        ld hl,unproved_words
        ret nz                          ; the tiles that it went without might have come nearer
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
; In:       HL = a phrase that names the keys, for offer_more
; Out:      zero to go on, or else back to the menu
; Destroys: AF, BC, DE, HL
ask_for_more:
        ld hl,next_keys_words
offer_more: proc
        local ask
        call say_in_footer
        call forget_key                 ; one typed too late must not sweep the answer away
ask:    call wait_key
        cp " "
        ret z
        cp "m"
        jr nz,ask
        or a
        ret
        endp
