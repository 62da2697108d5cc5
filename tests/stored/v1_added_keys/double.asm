        org 32768
double: pop de
        pop hl
        add hl,hl
        ld (result),hl
        ex de,hl
        jp (hl)
result: dw 0
