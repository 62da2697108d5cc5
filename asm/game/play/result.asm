; The end of a round: both answers side by side.

ANSWER_WIDTH    equ 14
PLAYER_COLUMN   equ MARGIN
SPECTRUM_COLUMN equ COLUMNS - MARGIN - ANSWER_WIDTH
HEADING_ROW     equ SLATE_ROW + 1
EFFORT_ROW      equ FOOTER_ROW - 1
LIMIT_ROW       equ EFFORT_ROW - 1

show_result:
        call clear_slate
        ld b,BAR_ROW
        xor a
        call blank_row
        ld c,NO_TILE
        call light_tile
        call show_player
        ld hl,(best_answer + ANSWER_VALUE)
        call play_verdict
        call show_limit
        ld hl,thinking_words
        call phrase_line
        call show_effort
        ld a,(level)
        call run_solver
        call show_spectrum
        call effort_line
show_effort:
        ld b,EFFORT_ROW
show_remark:                            ; at row B
        ld c,0
        ld e,COLUMNS - MARGIN
        ld a,ON_BLACK + CYAN
        jp show_right

; Say how many tiles the Spectrum may use, unless it may use them all.
; Destroys: AF, BC, DE, HL
show_limit:
        ld a,(level)
        cp EXPERT
        ret z
        ld e,a                          ; a level is its number of tiles
        ld d,0
        ld hl,limit_words
        call phrase_line
        ld b,LIMIT_ROW
        jr show_remark

show_player:
        ld c,LEFT_GAUGE
        ld hl,you_words
        call label_gauge
        call show_best
        ld hl,(best_answer + ANSWER_VALUE)
        call say_verdict
        ld hl,you_words
        ld de,player_score
        ld ix,best_answer
        ld c,PLAYER_COLUMN
        ld a,YELLOW
        jr show_side

show_spectrum:
        ld c,RIGHT_GAUGE
        ld hl,zx_words
        call label_gauge
        ld hl,(spectrum_answer + ANSWER_VALUE)
        call number_line
        ld a,ON_BLACK + CYAN
        call draw_gauge
        ld hl,spectrum_words
        ld de,spectrum_score
        ld ix,spectrum_answer
        ld c,SPECTRUM_COLUMN
        ld a,CYAN
        ; and on into show_side

; Score an answer, and show it under a heading.
; In:       HL = whose it is, DE = their score, IX = the answer, C = the column, A = the ink
show_side:
        push af
        push de
        call phrase_line
        ld l,(ix + ANSWER_VALUE)
        ld h,(ix + ANSWER_VALUE + 1)
        call points_for
        ld e,a
        ld d,0
        pop hl
        add a,(hl)
        ld (hl),a
        inc hl
        ld a,d
        adc a,(hl)
        ld (hl),a
        ld hl,points_text
        call add_string
        pop af
        push af
        ld b,HEADING_ROW
        ld e,ANSWER_WIDTH
        call show_heading
        pop af
        call show_answer
        jp show_scores

; Show the line in black, centred in a coloured bar.
; In:       B, C = the bar's first cell, E = its width, A = an ink, for its colour
; Out:      B = the next row
; Destroys: AF, D, HL
show_heading:
        add a,a                         ; the ink becomes the paper
        add a,a
        add a,a
        or BRIGHT
        jp show_centred
