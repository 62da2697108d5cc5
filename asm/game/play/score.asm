; What an answer is worth, and the running score.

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

; Show the round's number and both scores in the header.
; Destroys: AF, BC, DE, HL
show_scores:
        ld de,(player_score)
        ld bc,(spectrum_score)
        ld hl,score_words
        call phrase_line
        at HEADER_ROW, 0
        ld e,COLUMNS                    ; the whole bar
        ld a,ON_BLUE + WHITE
        call show_right
        ld de,(round_number)
        ld hl,round_words
        call phrase_line
        ld a,(match_rounds)
        ld e,a
        ld d,0
        ld hl,of_rounds_text
        cp ENDLESS
        call nz,add_string              ; a match also says how long it is
        at HEADER_ROW, MARGIN
        ld a,(line_width)               ; no wider than its text, to leave the scores their room
        ld e,a
        ld a,ON_BLUE + WHITE
        jp show_left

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
