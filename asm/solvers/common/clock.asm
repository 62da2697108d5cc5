; The time limit, kept by the ROM's frame counter. Only its low byte is read,
; so an interrupt cannot tear the reading and the counter may wrap.

FRAMES          equ 23672

; Destroys: AF, HL
start_clock macro
        ld hl,(block_limit)
        ld (frames_left),hl
        ld a,(FRAMES)
        dec a                           ; so that the first check weighs a very short limit
        ld (frame_seen),a
        endm

; End the search, through search_over, once the limit is SPARE_FRAMES away.
; Destroys: AF, HL
check_clock macro
        ld a,(FRAMES)
        ld hl,frame_seen
        sub (hl)
        call nz,count_frames
        endm

; In:       A = frames since the last check, HL = frame_seen
; Destroys: AF, HL
count_frames: proc
        local no_limit, time_up
        push de
        ld e,a
        add a,(hl)
        ld (hl),a
        ld hl,(block_limit)
        ld a,h
        or l
        ld d,0
        ld hl,(frames_left)
        jr z,no_limit
        sbc hl,de
        jr c,time_up
        ld (frames_left),hl
        ld e,SPARE_FRAMES
        sbc hl,de
        jr c,time_up
no_limit:
        pop de
        ret
time_up:
        ld a,TIMED_OUT
        ld (block_status),a
        jp search_over
        endp

frame_seen:     db 0
frames_left:    dw 0
