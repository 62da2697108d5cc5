; A match: a chosen number of rounds, and then a screen that names the winner.

ENDLESS         equ 0
MAX_ROUNDS      equ 10

; The final screen has a side for each player, as the end of a round has.
NAME_ROW        equ HEADER_ROW + 2
TOTAL_ROW       equ NAME_ROW + 1
WINNER_ROW      equ TOTAL_ROW + TARGET_HEIGHT + 1
POINTS_ROW      equ WINNER_ROW + 2
POINTS_WIDTH    equ ANSWER_WIDTH / 2 + 1        ; so that the points end under the total
ROUND_COLUMN    equ 12
ROUND_WIDTH     equ 9

match_rounds:   db ENDLESS              ; or 1 to MAX_ROUNDS

; Returns when the player asks for the menu.
play_matches: proc
        local next_round, go_on, last_round
        call start_scores
next_round:
        call set_up_round
        call play_round
        call show_result
        ld a,(match_rounds)
        cp ENDLESS
        jr z,go_on
        call record_scores
        ld a,(match_rounds)
        ld hl,round_number              ; its low byte is all of it, in a match
        cp (hl)
        jr z,last_round
go_on:  call ask_for_more
        jr z,next_round
        ret                             ; a match that is left early has no winner
last_round:
        ld hl,last_keys_words
        call offer_more                 ; the last answers stay until they have been read
        ret nz
        call show_match
        ld hl,match_keys_words
        call offer_more
        jr z,play_matches               ; again, with the same settings
        ret
        endp

; Note both scores as they stand after this round of a match. Each fits a byte.
; Destroys: AF, DE, HL
record_scores:
        ld hl,(round_number)
        add hl,hl                       ; two scores for each round
        ld de,running_scores
        add hl,de
        ld a,(player_score)
        ld (hl),a
        inc hl
        ld a,(spectrum_score)
        ld (hl),a
        ret

; Show the totals, the points of each round and the winner.
; Destroys: AF, BC, DE, HL, IX
show_match:
        call clear_screen
        ld hl,match_over_words
        call phrase_line
        call add_level_name
        ld b,HEADER_ROW
        call show_bar
        ld hl,you_words
        ld de,(player_score)
        ld c,PLAYER_COLUMN
        ld a,YELLOW
        call show_total
        ld hl,spectrum_words
        ld de,(spectrum_score)
        ld c,SPECTRUM_COLUMN
        ld a,CYAN
        call show_total
        call show_rounds
        ; and on into announce_winner

; Destroys: AF, BC, DE, HL
announce_winner: proc
        local announce
        ld hl,(player_score)
        ld de,(spectrum_score)
        or a
        sbc hl,de                       ; the flags last through the loads below
        ld hl,drawn_words
        ld de,near_tune
        ld a,WHITE
        jr z,announce
        ld hl,lost_words
        ld de,time_up_tune
        ld a,CYAN                       ; the winner's own colour
        jr c,announce
        ld hl,won_words
        ld de,exact_tune
        ld a,YELLOW
announce:
        push de                         ; the tune
        push af
        call phrase_line
        pop af
        at WINNER_ROW, MARGIN
        ld e,COLUMNS - 2 * MARGIN
        call show_heading
        pop hl
        jp play_tune
        endp

; Show a player's name over their total.
; In:       HL = the name, DE = the total, C = the column, A = the ink
; Destroys: AF, B, DE, HL, IX
show_total:
        push af
        push de
        push af
        call phrase_line
        pop af
        ld b,NAME_ROW
        ld e,ANSWER_WIDTH
        call show_heading               ; leaves B at TOTAL_ROW
        call new_line
        pop hl                          ; the total
        call add_word                   ; number_line would leave out a total of 0
        pop af
        or ON_BLACK
        ld ix,target_style
        jp draw_sign

; Show a row for each round, with the points that each player won in it.
; Destroys: AF, BC, DE, HL, IX
show_rounds: proc
        local next_round
        ld ix,running_scores            ; IX = the scores before the round
        ld b,POINTS_ROW
next_round:
        ld c,PLAYER_COLUMN
        ld d,ON_BLACK + YELLOW
        call show_points
        ld c,SPECTRUM_COLUMN
        ld d,ON_BLACK + CYAN
        call show_points
        ld a,b
        sub POINTS_ROW - 1
        push af                         ; A = the round's number
        ld e,a
        ld d,0
        ld hl,round_words
        call phrase_line
        ld c,ROUND_COLUMN               ; between the two sides
        ld e,ROUND_WIDTH
        ld a,ON_BLACK + WHITE
        call show_left                  ; moves B to the next row
        pop af
        ld hl,match_rounds
        cp (hl)
        jr c,next_round
        ret
        endp

; Show what a score rose by in a round.
; In:       IX = the score before it, in running_scores; B, C = a side's first cell, D = the colour
; Out:      IX = the next score
; Destroys: AF, DE, HL
show_points:
        push de
        call new_line
        ld a,(ix + 2)                   ; the same player's score, a round later
        sub (ix + 0)
        inc ix
        ld l,a
        ld h,0
        call add_word
        pop af                          ; A = the colour, from D
        ld e,POINTS_WIDTH
        call show_right
        dec b                           ; stay on this row
        ret

; The player's score and the Spectrum's: before the first round, and then after each.
running_scores: ds 2 * (1 + MAX_ROUNDS)
