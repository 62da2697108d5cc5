; The drawing code, which the game and its loading screen share.
; The source that includes it says where `font` lies.

        include "cells.asm"
        include "font.asm"
        include "line.asm"
        include "signs.asm"
        include "big_font.asm"
        include "big_text.asm"
