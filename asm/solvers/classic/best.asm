; The best answer so far.
;
; Only a result within best_gap - 1 of the target is better. That window is mirrored in IX, by
; low bytes alone, so that nearly every result is turned away in 20 T:
; IXL = the window's first value, IXH = 256 - its width, or 0 if it is wider than that.

; In:       HL = a result
; Out:      carry if it is surely no better
; Destroys: A
test_window macro
        ld a,l
        sub ixl
        add a,ixh
        endm

; Keep a value and its steps if it is the closest yet. The target itself ends the search.
; In:       HL = the value, DE = its step in the trail
; Destroys: AF, BC, DE
consider: proc
        local measured, done
        push hl
        ld bc,(block_target)
        or a
        sbc hl,bc
        jr nc,measured
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
measured:
        ld bc,(best_gap)
        or a
        sbc hl,bc
        jr nc,done
        add hl,bc
        ld (best_gap),hl
        ex (sp),hl                      ; the gap on the stack, and the value back in HL
        ld (best_value),hl
        ld hl,best_trail
        ex de,hl
        ld bc,TRAIL_SIZE
        ldir
        pop de
        ld hl,(best_value)
        ld a,d
        or e
        jp z,search_over
        dec de
        ld a,(block_target)
        sub e
        ld ixl,a
        ld ixh,0
        ld a,d
        or a
        ret nz
        ld a,e
        add a,a
        ret c
        cpl
        ld ixh,a
        ret
done:   pop hl
        ret
        endp

best_gap:       dw 0
best_value:     dw 0
best_trail:     ds TRAIL_SIZE           ; its last step first
