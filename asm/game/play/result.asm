; The end of a round: both answers side by side, and the score.

ANSWER_WIDTH    equ 15
PLAYER_COLUMN   equ 0
SPECTRUM_COLUMN equ COLUMNS - ANSWER_WIDTH
HEADING_ROW     equ SLATE_ROW + 1
EFFORT_ROW      equ FOOTER_ROW - 1
ROUND_WIDTH     equ 12

EXACT_POINTS    equ 10
CLOSE_GAP       equ 5
CLOSE_POINTS    equ 7
NEAR_GAP        equ 10
NEAR_POINTS     equ 5

start_scores:
        ld hl,0
        ld (round_number),hl
        ld (player_score),hl
        ld (spectrum_score),hl
        ret

show_scores:
        ld de,(round_number)
        ld hl,round_words
        call phrase_line
        at HEADER_ROW, 0
        ld e,ROUND_WIDTH
        ld a,ON_BLUE + WHITE
        call show_left
        ld de,(player_score)
        ld bc,(spectrum_score)
        ld hl,score_words
        call phrase_line
        at HEADER_ROW, ROUND_WIDTH
        ld e,COLUMNS - ROUND_WIDTH
        ld a,ON_BLUE + WHITE
        jp show_right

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
        ld hl,thinking_words
        call phrase_line
        call show_effort
        call run_solver
        call show_spectrum
        call effort_line
show_effort:
        at EFFORT_ROW, 0
        ld e,COLUMNS
        ld a,ON_BLACK + CYAN
        jp show_right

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
        ld hl,spectrum_words
        call label_gauge
        ld hl,(block_value)
        call number_line
        ld a,ON_BLACK + CYAN
        call draw_gauge
        ld hl,spectrum_words
        ld de,spectrum_score
        ld ix,block_length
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
        add a,a                         ; the ink becomes the heading's paper
        add a,a
        add a,a
        or BRIGHT
        ld b,HEADING_ROW
        ld e,ANSWER_WIDTH
        call show_centred
        pop af
        call show_answer
        jp show_scores

; In:       HL = a value, or 0 for no answer
; Out:      A = its points
; Destroys: F, DE, HL
points_for:
        ld a,h
        or l
        ret z
        call gap_of
        ld a,EXACT_POINTS
        ret z
        ld a,h
        or a
        ld a,0
        ret nz
        ld a,l
        cp CLOSE_GAP + 1
        ld a,CLOSE_POINTS
        ret c
        ld a,l
        cp NEAR_GAP + 1
        ld a,NEAR_POINTS
        ret c
        xor a
        ret

; In:       HL = a value
; Destroys: AF, BC, DE, HL
play_verdict:
        call points_for
        or a
        ret z
        cp EXACT_POINTS
        ld hl,exact_tune
        jp z,play_tune
        ld hl,near_tune
        jp play_tune

round_number:   dw 0
player_score:   dw 0
spectrum_score: dw 0
