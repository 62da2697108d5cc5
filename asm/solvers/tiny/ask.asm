; Asks the rest for a value in its window. What is found is kept if it makes the best answer yet.

; The label marks an operation for the bench to count.
; In:       rest_low, A:HL = the window's high end; IX = the part's last slot,
;           E = its join, D = its role
; Destroys: every register but IX and IY
ask:    proc
        local larger
attempt_ask:
        ld (ix + JOIN),e
        ld c,a
        ld a,(rest_size)
        cp 2
        jr nz,larger
        ld a,(rest_low + 2)
        or a
        ret nz                          ; two tiles make less than 65,536,
        or c
        jr z,try_pairs
        ld h,255                        ; so 16 bits will do
        jr try_pairs

larger: ld (rest_high),hl
        ld a,c
        ld (rest_high + 2),a
        ld a,d
        ld (role),a
        ld hl,0 - NODE_SIZE             ; keep the node on the stack
        add hl,sp
        ld sp,hl
        ex de,hl
        ld hl,node
        ld bc,NODE_SIZE
        ldir
        dec hl                          ; at rank: the rest's question becomes the node's
        ld de,node
        ld c,QUESTION_SIZE
        ldir
        call try_parts
        ld hl,0                         ; and take the node back
        add hl,sp
        ld de,node
        ld bc,NODE_SIZE
        ldir
        ld sp,hl
        ret
        endp
