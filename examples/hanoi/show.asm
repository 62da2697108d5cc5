; Draws the discs moving, as coloured cells in front of the pegs that show.bas has drawn.

DISCS           equ 5                   ; the most that fit: disc n is 2n cells wide
ATTRIBUTES      equ 22528
BACKGROUND      equ 7                   ; white on black
BRIGHT          equ 64
AIR_ROW         equ 8
FLOOR_ROW       equ 16
FIRST_COLUMN    equ 6
PEG_SPACING     equ 10

; Bring a register one nearer to another, unless they are equal.
approach macro register, goal
        local done
        ld a,register
        cp goal
        jr z,done
        sbc a,a                         ; -1 if it is below, else 0
        or 1
        neg
        add a,register
        ld register,a
done:
        endm

        org 32768

; Out:      BC = the count of moves, which is what USR returns
show:   proc
        local next_disc
        ld b,DISCS
        ld hl,FLOOR_ROW * 256 + FIRST_COLUMN
next_disc:
        dec h
        call draw_disc
        djnz next_disc
        ld a,h
        ld (top_rows),a
        ld a,FLOOR_ROW
        ld (top_rows + 1),a
        ld (top_rows + 2),a
        ld hl,0
        ld (moves),hl
        ld b,DISCS
        call hanoi
        ld bc,(moves)
        ret
        endp

        include "methods.asm"

; Lift the disc, carry it across, and let it down.
move:   push bc
        push de
        push hl
        ld hl,(moves)
        inc hl
        ld (moves),hl
        ld a,d
        call find_peg
        ld d,(hl)
        inc (hl)
        ld c,e
        ld e,a
        ex de,hl                        ; HL = where the disc lies
        ld d,AIR_ROW
        ld e,l
        call glide
        push hl
        ld a,c
        call find_peg
        dec (hl)
        ld c,(hl)
        pop hl
        ld e,a
        call glide
        ld d,c
        call glide
        pop hl
        pop de
        pop bc
        ret

; In:       A = a peg
; Out:      A = its column, HL = its entry in top_rows
; Destroys: F
find_peg: proc
        local next_peg
        push bc
        ld b,a
        ld hl,top_rows - 1
        ld a,FIRST_COLUMN - PEG_SPACING
next_peg:
        inc hl
        add a,PEG_SPACING
        djnz next_peg
        pop bc
        ret
        endp

; Take disc B from HL to DE, a cell a frame. Each is a row, then a column.
; Out:      HL = DE
; Destroys: AF
glide:  ld a,h
        cp d
        jr nz,glide_on
        ld a,l
        cp e
        ret z
glide_on:
        halt
        ld a,BACKGROUND
        call paint
        approach h, d
        approach l, e
        call draw_disc
        jr glide

; In:       B = a disc, H = its row, L = its middle column
; Destroys: AF
draw_disc:
        ld a,b
        add a,a
        add a,a
        add a,a
        add a,b
        add a,BRIGHT + 9                ; ink and paper alike, from red up; on into paint

; The same, in attribute A.
paint:  proc
        local next_cell
        push bc
        push hl
        ld c,a
        ld a,l
        sub b
        ld l,h
        ld h,0
        rept 5
        add hl,hl
        endm
        add a,l
        ld l,a
        ld a,h
        add a,high ATTRIBUTES
        ld h,a
        sla b
next_cell:
        ld (hl),c
        inc hl
        djnz next_cell
        pop hl
        pop bc
        ret
        endp

top_rows:       ds 3                    ; for each peg, the row of its top disc, or the floor's
moves:          dw 0
