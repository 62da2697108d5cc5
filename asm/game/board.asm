; The game in hand, and the parts of the screen that playing and solving share.

; Text keeps out of the first and last columns, where it would touch the border.
MARGIN          equ 1

HEADER_ROW      equ 0
TARGET_ROW      equ 1
TARGET_COLUMN   equ (COLUMNS - TARGET_WIDTH) / 2
BAR_ROW         equ 7
TILES_ROW       equ 8
TILES_COLUMN    equ 1
MESSAGE_ROW     equ 13
SLATE_ROW       equ 14
SLATE_HEIGHT    equ 8
FOOTER_ROW      equ ROWS - 1

; A gauge, on either side of the target, is a label over a number.
GAUGE_ROW       equ 2
GAUGE_WIDTH     equ 7
LEFT_GAUGE      equ MARGIN
RIGHT_GAUGE     equ COLUMNS - MARGIN - GAUGE_WIDTH

NO_TILE         equ MAX_TILES
LARGEST_SMALL   equ 10
OPEN_TARGET     equ ON_BLACK + YELLOW
REACHED_TARGET  equ ON_BLACK + GREEN

; Laid out as in the parameter block. A tile of 0 is not there.
tile_count:     db 0
tiles:          ds MAX_TILES
target:         dw 0
GAME_SIZE       equ $ - tile_count

gauge_style:    style no_edges, 3, GAUGE_WIDTH, 1

; The end of a loop over the tiles' places, which has pushed the place as AF.
repeat_for_tiles macro again
        pop af
        inc a
        cp MAX_TILES
        jr c,again
        endm

; Clear the screen, forget the game, and show its places empty.
; Destroys: AF, BC, DE, HL, IX
empty_board: proc
        local forget, next_tile
        call clear_screen
        ld hl,tile_count
        ld b,GAME_SIZE
forget: ld (hl),0
        inc hl
        djnz forget
        xor a
next_tile:
        push af
        call draw_tile
        repeat_for_tiles next_tile
        ld a,OPEN_TARGET
        endp
        ; and on into draw_target

; In:       A = the colour
; Destroys: AF, BC, DE, HL, IX
draw_target:
        push af
        ld hl,(target)
        call number_line
        pop af
        at TARGET_ROW, TARGET_COLUMN
        ld ix,target_style
        jp draw_sign

; In:       A = the colour
; Destroys: AF, BC, DE, HL
paint_target:
        at TARGET_ROW, TARGET_COLUMN
        ld de,256 * TARGET_HEIGHT + TARGET_WIDTH
        jp paint_box

; In:       A = a tile's place, from 0
; Destroys: AF, BC, DE, HL, IX
draw_tile:
        call find_tile
        push af
        call number_line
        pop af
        ld ix,tile_style
        jp draw_sign

; Give each tile its own colour, but for one.
; In:       C = the place of the tile to light, or NO_TILE
; Destroys: AF, BC, DE, HL
light_tile: proc
        local next_tile, paint
        ld b,MAX_TILES
next_tile:
        push bc
        ld a,b
        dec a
        cp c
        ld e,CHOSEN_TILE
        jr z,paint
        ld e,0
paint:  call paint_tile
        pop bc
        djnz next_tile
        ret
        endp

; In:       A = a tile's place, from 0; E = the colour, or 0 for its own
; Destroys: AF, BC, DE, HL
paint_tile: proc
        local paint
        call find_tile
        inc e
        dec e
        jr z,paint
        ld a,e
paint:  ld de,256 * TILE_HEIGHT + TILE_WIDTH
        jp paint_box
        endp

; In:       A = a tile's place, from 0
; Out:      B, C = its first cell, HL = its value, A = its own colour
; Destroys: F
find_tile:
        ld hl,tiles
        ld c,a
        ld b,0
        add hl,bc
        ld l,(hl)
        ld h,b
        add a,a                         ; times TILE_WIDTH
        add a,a
        add a,c
        add a,TILES_COLUMN
        ld c,a
        ld b,TILES_ROW
        ld a,l
        or a
        ld a,SPENT_TILE
        ret z
        ld a,LARGEST_SMALL
        cp l
        ld a,SMALL_TILE
        ret nc
        ld a,LARGE_TILE
        ret

; In:       C = the gauge, HL = a phrase
; Destroys: AF, B, DE, HL
label_gauge:
        call phrase_line
        ld b,GAUGE_ROW
        ld e,GAUGE_WIDTH
        ld a,ON_BLACK + WHITE
        jp show_centred

; In:       C = the gauge, A = the colour, the line
; Destroys: AF, B, DE, HL, IX
draw_gauge:
        ld b,GAUGE_ROW + 1
        ld ix,gauge_style
        jp draw_sign

; In:       B = the first row, D = the height
; Destroys: AF, BC, DE, HL
draw_frame:
        ld c,TILES_COLUMN
        ld e,MAX_TILES * TILE_WIDTH
        ld hl,frame_edges
        ld a,ON_BLACK + BLUE
        jp draw_box

; Blank all that is under the tiles.
; Destroys: AF, BC, DE, HL
clear_slate: proc
        local next_row
        ld b,MESSAGE_ROW
next_row:
        xor a
        call blank_row
        ld a,b
        cp ROWS
        jr c,next_row
        ret
        endp

; In:       HL = a phrase, with DE and BC for its numbers; A = the colour
; Destroys: AF, BC, DE, HL
say_message:
        push af
        call phrase_line
        pop af
        ld b,MESSAGE_ROW
        jp show_row

; Show a phrase, or the line, in a blue bar.
; Destroys: AF, BC, DE, HL
say_in_footer:
        call phrase_line
show_footer:
        ld b,FOOTER_ROW
        jr show_bar
show_upper_footer:
        ld b,FOOTER_ROW - 1
show_bar:                               ; at row B
        ld a,ON_BLUE + WHITE
        jp show_row

; In:       HL = a value
; Out:      HL = its distance from the target, zero if that is 0
; Destroys: F, DE
gap_of: ld de,(target)
        or a
        sbc hl,de
        ret nc
        add hl,de
        ex de,hl
        or a
        sbc hl,de
        ret
