; Draws the loading screen. The build runs this and saves the picture; the code is not on the tape.

        include "system.asm"

        org 32768

        include "display/all.asm"

start:  call make_font
        call clear_screen
        call draw_title
        call draw_famous_game
        call new_line
        ld hl,caption
        call add_string
        ld b,ROWS - 1
        ld a,ON_BLUE + WHITE
        jp show_row

draw_title:
        ld ix,letter_style
        letters_at 1, 4, first_word, CYAN
        call draw_letters
        letters_at 7, 4, second_word, CYAN
        call draw_letters
        letters_at 12, 3, last_words, GREEN
        jp draw_letters

draw_famous_game: proc
        local next_tile
        ld hl,952
        call number_line
        at 0, 14
        ld ix,target_style
        ld a,ON_BLACK + YELLOW
        call draw_sign
        at 18, 1
        ld ix,tile_style
        ld hl,famous_tiles
next_tile:
        push hl
        ld l,(hl)
        ld h,0
        call number_line
        pop hl
        inc hl
        ld a,(hl)
        inc hl
        push hl
        call draw_sign
        pop hl
        ld a,c
        add a,TILE_WIDTH
        ld c,a
        cp COLUMNS - 1
        jr c,next_tile
        ret
        endp

letter_style:   style tile_edges, 5, 4, 2
first_word:     db "LE", 0
second_word:    db "COMPTE", 0
last_words:     db "EST BON", 0
caption:        db "Chargement ", ELLIPSIS, " Loading", 0
famous_tiles:   db 25, LARGE_TILE, 50, LARGE_TILE, 75, LARGE_TILE, 100, LARGE_TILE
                db 3, SMALL_TILE, 6, SMALL_TILE

font            equ $

        end start
