; The choice of language, and the title screen with its menu.

MENU_ROW        equ 9
MENU_HEIGHT     equ 13
MENU_COLUMN     equ 4
MENU_WIDTH      equ 25

; Ask at the foot of the loading screen.
ask_language: proc
        local ask
        call new_line
        ld hl,languages_text
        call add_string
        call show_footer
ask:    call wait_key
        ld hl,language
        ld (hl),ENGLISH
        cp "e"
        ret z
        ld (hl),FRENCH
        cp "f"
        ret z
        jr ask
        endp

; Returns when the player leaves for BASIC.
menu: proc
        local next_key, keys
        call draw_title
next_key:
        call show_menu
        call wait_key
        cp "0"
        ret z
        ld hl,keys
        call dispatch
        jr next_key

keys:   on_key "1", choose_play
        on_key "2", choose_solve
        on_key "3", change_large_tiles
        on_key "4", change_clock
        on_key "5", change_sound
        on_key "6", change_language
        on_key "7", change_level
        on_key "8", change_rounds
        on_key OTHER_KEY, ignore_key
        endp

choose_play:
        call play_matches
        jr draw_title

choose_solve:
        call solve_games
draw_title:
        call clear_screen
        ld ix,title_style
        letters_at 0, 3, title_top, CYAN
        call draw_letters
        letters_at 3, 6, title_bottom, GREEN
        call draw_letters
        ld b,MENU_ROW
        ld d,MENU_HEIGHT
        jp draw_frame

change_large_tiles:
        ld hl,large_tiles
        ld a,ANY_LARGE
        jr count_up

change_rounds:
        ld hl,match_rounds
        ld a,MAX_ROUNDS
        ; and on into count_up

; Add 1 to a setting, which goes from its highest value round to 0.
; In:       HL = the setting, A = its highest value
; Destroys: AF, BC, DE, HL
count_up:
        inc (hl)
        cp (hl)
        jr nc,click                     ; not past the highest
        ld (hl),0
        jr click

change_level:
        call next_level
        jr click

change_clock:
        call next_clock
        jr click

change_sound:
        ld hl,speaker
        ld a,SPEAKER
        jr toggle

change_language:
        ld hl,language
        ld a,ENGLISH xor FRENCH
toggle: xor (hl)
        ld (hl),a
click:  ld hl,click_tune
        jp play_tune

show_menu: proc
        local show_sound, show_count, item, show_item
        ld hl,subtitle_words
        call phrase_line
        ld b,MENU_ROW - 2
        ld a,ON_BLACK + YELLOW
        call show_row
        at MENU_ROW + 1, MENU_COLUMN
        ld hl,play_words
        call item
        ld hl,solve_words
        call item
        inc b

        ld hl,large_words
        call phrase_line
        ld a,(large_tiles)
        cp ANY_LARGE
        ld hl,any_words
        call show_count

        call clock_seconds
        ld e,a
        ld d,0
        ld hl,clock_words
        call item

        ld hl,sound_words
        call phrase_line
        ld a,(speaker)
        or a
        ld hl,on_words
        jr nz,show_sound
        ld hl,off_words
show_sound:
        call add_phrase
        call show_item
        ld hl,language_words
        call item

        ld hl,level_words
        call phrase_line
        call add_level_name
        call show_item

        ld hl,rounds_words
        call phrase_line
        ld a,(match_rounds)
        cp ENDLESS
        ld hl,endless_words
        call show_count
        inc b
        ld hl,leave_words
        call item

        ld hl,scoring_words
        call phrase_line
        call show_upper_footer
        ld hl,near_words
        jp say_in_footer

; End the line with the phrase at HL if the zero flag is set, or else with the number in A.
show_count:
        push af
        call z,add_phrase
        pop af
        ld l,a
        ld h,0
        call nz,add_word
        jr show_item

item:   call phrase_line
show_item:
        ld e,MENU_WIDTH
        ld a,ON_BLACK + WHITE
        jp show_left
        endp

title_style:    style tile_edges, 3, 3, 1
title_top:      db "LE COMPTE", 0
title_bottom:   db "EST BON", 0
