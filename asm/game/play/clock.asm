; The clock of a round: a number, a bar with a segment for each second, and a tick.

; A frame of 69,888 T at 3.5 MHz is 1248 / 62500 of a second, so counting 50 would run fast.
FRAME_PARTS     equ 1248
SECOND_PARTS    equ 62500

WARNING_SECONDS equ 10
HURRY_SECONDS   equ 5
BAR_TOP         equ BAR_ROW * CELL + 1
BAR_HEIGHT      equ 5

CLOCK_SECONDS   equ 0
CLOCK_FRAMES    equ 1
CLOCK_PITCH     equ 3                   ; pixels from one segment to the next
CLOCK_LEFT      equ 4
CLOCK_SIZE      equ 5

; A second is 50.08 frames, and the bar is at most 240 pixels long.
clock_of macro seconds
        db seconds
        dw seconds * 50 + seconds * 8 / 100
        db 240 / seconds, 128 - 240 / seconds * seconds / 2
        endm

clocks:         clock_of 45
                clock_of 40
                clock_of 30
clocks_end:
clock:          dw clocks

; Destroys: AF, DE, HL
next_clock: proc
        local store
        ld hl,(clock)
        ld de,CLOCK_SIZE
        add hl,de
        ld a,l
        cp low clocks_end
        jr nz,store
        ld hl,clocks
store:  ld (clock),hl
        ret
        endp

; Out:      A = the chosen clock's seconds
; Destroys: IX
clock_seconds:
        ld ix,(clock)
        ld a,(ix + CLOCK_SECONDS)
        ret

; Out:      HL = the whole frames in the chosen clock
; Destroys: IX
clock_frames:
        ld ix,(clock)
        ld l,(ix + CLOCK_FRAMES)
        ld h,(ix + CLOCK_FRAMES + 1)
        ret

; Show the clock full.
; Destroys: AF, BC, DE, HL, IX
wind_clock: proc
        local next_segment
        ld c,RIGHT_GAUGE
        ld hl,seconds_words
        call label_gauge
        call clock_seconds
        ld (seconds_left),a
next_segment:
        dec a
        push af
        call flip_segment
        pop af
        jr nz,next_segment
        jr show_seconds
        endp

; Destroys: AF, HL
start_clock:
        ld hl,0
        ld (second_parts),hl
        halt
        ld a,(FRAMES)
        ld (frame_seen),a
        ret

; Catch up with the ROM's frame counter.
; Out:      zero once the time is up
; Destroys: AF, BC, DE, HL, IX
run_clock: proc
        local count_frame
        ld a,(seconds_left)
        or a
        ret z
        ld a,(FRAMES)
        ld hl,frame_seen
        cp (hl)
        jr nz,count_frame
        or 1
        ret
count_frame:
        inc (hl)
        ld hl,(second_parts)
        ld de,FRAME_PARTS
        add hl,de
        ld (second_parts),hl
        ld de,SECOND_PARTS
        sbc hl,de
        jr c,run_clock
        ld (second_parts),hl
        call tick
        jr run_clock
        endp

tick: proc
        local sound
        ld hl,seconds_left
        dec (hl)
        ld a,(hl)
        ld hl,hurry_tune
        cp HURRY_SECONDS + 1
        jr c,sound
        ld hl,tick_tune
        rra
        jr c,sound
        ld hl,tock_tune
sound:  call play_tune
        ld a,(seconds_left)
        call flip_segment
        endp
        ; and on into show_seconds

show_seconds: proc
        local show
        call new_line
        ld hl,(seconds_left)
        ld h,0
        call add_word
        ld a,(seconds_left)
        ld e,ON_BLACK + RED
        cp HURRY_SECONDS + 1
        jr c,show
        ld e,ON_BLACK + YELLOW
        cp WARNING_SECONDS + 1
        jr c,show
        ld e,ON_BLACK + GREEN
show:   ld a,e
        push af
        ld c,RIGHT_GAUGE
        call draw_gauge
        pop af
        at BAR_ROW, 0
        ld de,256 * 1 + COLUMNS
        jp paint_box
        endp

; Light a segment of the bar, or put it out.
; In:       A = its place, from 0
; Destroys: AF, BC, DE, HL, IX
flip_segment: proc
        local move_right, next_column, next_pixel
        ld ix,(clock)
        ld e,(ix + CLOCK_PITCH)
        ld b,a
        inc b
        ld a,(ix + CLOCK_LEFT)
        sub e
move_right:
        add a,e
        djnz move_right
        ld c,a
        dec e
next_column:
        ld b,BAR_TOP
        call pixel_address
        ld d,a
        ld b,BAR_HEIGHT
next_pixel:
        ld a,(hl)
        xor d
        ld (hl),a
        inc h
        djnz next_pixel
        inc c
        dec e
        jr nz,next_column
        ret
        endp

seconds_left:   db 0
second_parts:   dw 0
frame_seen:     db 0
