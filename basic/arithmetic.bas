# Multiplication and division as the Z80 does them, and the clock, for every prototype.
# With arithmetic=1 the ROM multiplies and divides instead.

10 REM Russian multiplication: result=a*b
11 IF arithmetic THEN LET result=a*b: RETURN
12 LET result=0: LET doubled=a: LET halved=b
13 LET half=INT (halved/2): IF halved>half+half THEN LET result=result+doubled
14 IF half THEN LET halved=half: LET doubled=doubled+doubled: GO TO 13
15 RETURN

20 REM Binary division: result=a/b, leaving rest
21 IF arithmetic THEN LET result=INT (a/b): LET rest=a-result*b: RETURN
22 LET result=0: LET rest=a: LET doubled=b
23 IF doubled<=a THEN LET doubled=doubled+doubled: GO TO 23
24 IF doubled=b THEN RETURN
25 LET doubled=doubled/2: LET result=result+result
26 IF doubled<=rest THEN LET rest=rest-doubled: LET result=result+1
27 GO TO 24

90 REM The frame counter
91 DEF FN t()=65536*PEEK 23674+256*PEEK 23673+PEEK 23672
