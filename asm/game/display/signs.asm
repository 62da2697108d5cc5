; A sign is a box with the line in it, in the big font: a tile, the target, the clock.

; A style. Its edges are nine shapes: left, middle and right of the top, the middle and the bottom.
STYLE_EDGES     equ 0
STYLE_HEIGHT    equ 2
STYLE_WIDTH     equ 3
STYLE_SCALE     equ 4

style macro edges, height, width, scale
        dw edges
        db height, width, scale
        endm

TILE_HEIGHT     equ 4
TILE_WIDTH      equ 5
TARGET_HEIGHT   equ 6
TARGET_WIDTH    equ 14

; A tile is paper, and its black ink makes both its digits and the gap around it.
SMALL_TILE      equ BRIGHT + PAPER * WHITE
LARGE_TILE      equ BRIGHT + PAPER * YELLOW
CHOSEN_TILE     equ BRIGHT + PAPER * GREEN
SPENT_TILE      equ BRIGHT + PAPER * BLUE

tile_style:     style tile_edges, TILE_HEIGHT, TILE_WIDTH, 1
target_style:   style frame_edges, TARGET_HEIGHT, TARGET_WIDTH, 2

; The line may hold only big_characters.
; In:       B, C = the first cell, IX = a style, A = the colour
; Destroys: AF, DE, HL
draw_sign:
        ld l,(ix + STYLE_EDGES)
        ld h,(ix + STYLE_EDGES + 1)
        ld d,(ix + STYLE_HEIGHT)
        ld e,(ix + STYLE_WIDTH)
        push bc
        call draw_box
        pop bc
        jp draw_big_line

; Set up the inputs of draw_letters, but for the style.
letters_at macro first_row, first_column, text, background
        at first_row, first_column
        ld hl,text
        ld a,BRIGHT + PAPER * background
        endm

; Spell a word in signs, side by side. A space leaves half a sign's width, rounded up.
; In:       B, C = the first cell, IX = a style, A = the colour, HL = a string
; Destroys: AF, C, DE, HL
draw_letters: proc
        local next_letter, space, move_on
        ld (colour),a
next_letter:
        ld a,(hl)
        inc hl
        or a
        ret z
        cp " "
        jr z,space
        push hl
        ld e,a
        call new_line
        ld a,e
        call add_character
        ld a,(colour)
        call draw_sign
        pop hl
        ld a,(ix + STYLE_WIDTH)
        jr move_on
space:  ld a,(ix + STYLE_WIDTH)
        inc a
        srl a
move_on:
        add a,c
        ld c,a
        jr next_letter
        endp

; In:       B, C = the first cell, D = the height, E = the width, both 3 or more,
;           HL = the edges, A = the colour
; Destroys: AF, B, D, HL
draw_box: proc
        local middle_rows, bottom, box_row, middle_cells, next_shape
        ld (colour),a
        call box_row
        dec d
        dec d
middle_rows:
        push hl
        call box_row
        dec d
        jr z,bottom
        pop hl
        jr middle_rows
bottom: pop af                          ; HL stays at the bottom's shapes
box_row:                                ; moves B to the next row, and HL to the next three shapes
        push bc
        push de
        call draw_cell
        call next_shape
        dec e
        dec e
middle_cells:
        call draw_cell
        dec e
        jr nz,middle_cells
        call next_shape
        call draw_cell
        pop de
        pop bc
        inc b
next_shape:
        push de
        ld de,CELL
        add hl,de
        pop de
        ret
        endp

tile_edges:
        db 0xFF, 0xF0, 0xC0, 0xC0, 0x80, 0x80, 0x80, 0x80
        db 0xFF, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        db 0xFF, 0x0F, 0x03, 0x03, 0x01, 0x01, 0x01, 0x01
        ds CELL, 0x80
        ds CELL, 0x00
        ds CELL, 0x01
        db 0x80, 0x80, 0x80, 0x80, 0x80, 0xD5, 0xEA, 0xFF
        db 0x00, 0x00, 0x00, 0x00, 0x00, 0x55, 0xAA, 0xFF
        db 0x01, 0x01, 0x01, 0x01, 0x03, 0x57, 0xAF, 0xFF

frame_edges:
        db 0x00, 0x00, 0x0F, 0x1F, 0x38, 0x30, 0x30, 0x30
        db 0x00, 0x00, 0xFF, 0xFF, 0x00, 0x00, 0x00, 0x00
        db 0x00, 0x00, 0xF0, 0xF8, 0x1C, 0x0C, 0x0C, 0x0C
        ds CELL, 0x30
        ds CELL, 0x00
        ds CELL, 0x0C
        db 0x30, 0x30, 0x30, 0x38, 0x1F, 0x0F, 0x00, 0x00
        db 0x00, 0x00, 0x00, 0x00, 0xFF, 0xFF, 0x00, 0x00
        db 0x0C, 0x0C, 0x0C, 0x1C, 0xF8, 0xF0, 0x00, 0x00

no_edges:
        ds 9 * CELL
