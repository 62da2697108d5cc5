; The Spectrum's level, which is how many of the six tiles its answer may use.
;
; A limit on tiles is the same handicap for every solver, which a limit on time would not be.

BEGINNER        equ MIN_TILES
EXPERT          equ MAX_TILES

level:          db EXPERT

level_names:    dw beginner_words, easy_words, medium_words, hard_words, expert_words

; Go up a level, or from the highest round to the lowest.
; Destroys: AF, HL
next_level:
        ld hl,level
        inc (hl)
        ld a,EXPERT
        cp (hl)
        ret nc                          ; not past the highest
        ld (hl),BEGINNER
        ret

; Add the level's name to the line.
; Destroys: AF, DE, HL
add_level_name:
        ld a,(level)
        sub BEGINNER
        add a,a                         ; two bytes for each name's address
        ld e,a
        ld d,0
        ld hl,level_names
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl                        ; HL = the phrase
        jp add_phrase
