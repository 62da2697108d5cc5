import pytest
from hypothesis import given
from hypothesis import strategies as st

from compte.rules import Game
from zxbench import InputError
from zxbench.numbers_game.games_file import parse_games, read_games

CLEAN = "25 50 75 100 3 6 952\n5 7 10 44\n"
GAMES = [Game([25, 50, 75, 100, 3, 6], 952), Game([5, 7, 10], 44)]
HEADERS = st.sampled_from(["", "a,b,target\n", "target;id;tiles\n", "id a b target\n"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", ", ").encode(),
        CLEAN.replace(" ", ";").replace("\n", ";\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode("latin-1"),
        CLEAN.encode("utf-16"),
        CLEAN.encode() + b"\x1a",
        b'"25","50","75","100","3","6","952"\n5.0,7.0,10.0,,,,44.0',
        f"Tirages d'été 2024\n\ntiles,target\n,,,,\n{CLEAN}".encode("latin-1"),
        b"My games;;;;;;\nA;B;C;D;E;F;Target\n25;50;75;100;3;6;952\n5;7;10;;;;44",
        b"25,50,75,100,3,6,952\n5,7,10,44,,,",
        f"# a, b, c, d, e, f, target\n{CLEAN}".encode(),
        f"Target practice, week 3\nsep=;\n{CLEAN}".encode(),
        b"# famous\n25 50 75 100 3 6 952  # from television\n\n// small\n5 7 10 44",
        b"a b c\n25 50 75 100 3 6 952\na b c\n5 7 10 44",
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "games.csv").write_bytes(content)
    assert read_games(tmp_path / "games.csv") == GAMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3\n1 2 3 4 5 6 7 800", r"games:2: .*not 7"),
        ("1 2 3\n\n101 2 300", r"games:3: tile 101"),
        ("1 2 1001", r"games:1: target 1001"),
        ("1 -2 3", r"games:1: tile -2"),
        ("1 2 3\nthe end", r"games:2: 'the'"),
        ("25 50 7S 100 3 6 952\n1 2 3", r"games:1: '7S'"),
        ("x 50 75 100 3 6 952\n1 2 3", r"games:1: 'x'"),
        ("25|50|75|952\n1 2 3", r"games:1: '25\|50"),
        ("2.5 4 10", r"games:1: '2.5'"),
        ("10 100 1.000", r"games:1: '1.000'"),
        ("952", r"games:1: .*not 0"),
        ("tile1,tile2,tile3\n50,5,10", r"games:1: the header does not say which"),
        ("id,a,b,c\n1,50,5,10", r"games:1: the header does not say which"),
        ("t1,t2,target,total\n50,5,10,55", r"games:1: the header does not say which"),
        ("t1,t2,t3,target\n25,50,75", r"games:2: the header has 4 columns, but the row has 3"),
        ("t1 t2 t3 target\n25 50 75", r"games:2: .* the row has 3"),
        ("t1,t2,target\n1,25,50,75", r"games:2: .* the row has 4"),
        ("target,t1,t2\n50 5 10 2", r"games:2: .* the row has 4"),
        ('t1,t2,t3,target\n10,100,5,"1,005"', r"games:2: '1,005' is not a whole number"),
        ('10,100,5,"1,005"', r"games:1: '1,005'"),
        ("10 100 5 1,005", r"games:1: '1,005'"),
        ("10;100;5;1\xa0500", r"games:1: '1.xa0500'"),
        ("2,5;4;10", r"games:1: '2,5'"),
        ("name,t1,t2,target\nAnn Lee,x,y,10\nBob,1,2,3", r"games:2: 'x'"),
        pytest.param("1 " * 9999, "games:1: the row is over the limit", id="long"),
        ("t1,t2,t3,target\n50,5,10,", r"games:2: the target's cell is empty"),
        ("#N/A,50,5,10\n1 2 3", r"games:1: '#N/A'"),
        ("50,5,10,#DIV/0!", r"games:1: '#DIV/0!'"),
        ("3,,8,9,24", "games:1: a cell among the tiles is empty; fill it in"),
        ("a,b,c,d,target\n,3,8,9,24", "games:2: a cell among the tiles is empty"),
        ("1,2,3,4,5,100,", "games:1: the last cell is empty, so 100 could be a tile"),
        ("1\t2\t3\t4\t5\t100\t", "games:1: the last cell is empty"),
        ("only a title\n", r"holds no game"),
        ("", r"holds no game"),
    ],
)
def test_a_row_that_cannot_be_read_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_games(text, "games")


@pytest.mark.parametrize(
    "text",
    [
        "id,tile1,tile2,tile3,target\n1,3,8,9,24",
        ",tile 1,tile 2,tile 3,target\n0,3,8,9,24",
        "#,t1,t2,t3,target\n1,3,8,9,24",
        "# id,t1,t2,t3,target\n1,3,8,9,24",
        "id tile 1 tile 2 tile 3 target\n1 3 8 9 24",
        "target,t3,t2,t1,id\n24,9,8,3,1",
        "target,a,b,c\n24,3,8,9",
        "a,b,c,target,score\n3,8,9,24,10",
        "name;a;b;c;Target\nAnn;3,0;8,0;9,0;24,0",
        'name,t1,t2,t3,t4,cible\n"Final #2, the very best of them",3,8,9,,24',
        "n1,n2,n3,goal\n3,8,9,24 # easy",
        'tiles,target\n"3, 8, 9",24',
        "tiles target\n3 8 9 24",
        "tiles,target\n3,8,9,24",
        '"t1,t2,t3,target"\n"3,8,9,24"',
        "Games with a target\n3 8 9 24",
        "Some numbers\n3 8 9 24",
        "Set A and set B\n3 8 9 24",
        "Round 1, game 2, my best\n3 8 9 24",
        ",3,8,9,,,24,",
    ],
)
def test_the_header_decides_which_column_is_which(text, capsys):
    assert parse_games(text, "games") == [Game([3, 8, 9], 24)]
    assert capsys.readouterr().err == ""


def test_a_column_that_could_hold_a_tile_gets_a_warning(capsys):
    assert parse_games("extra,a,b,c,target\n7,3,8,9,24", "games") == [Game([3, 8, 9], 24)]
    assert capsys.readouterr().err.startswith("warning: games:1: the column 'extra' is not read")


def test_an_empty_cell_may_follow_a_target_that_cannot_be_a_tile():
    assert parse_games("1,2,3,4,5,101,", "games") == [Game([1, 2, 3, 4, 5], 101)]


@given(st.text(alphabet='0123456789 ,;\t\n#"-.xé²', max_size=60), HEADERS)
def test_any_text_gives_games_or_a_clear_error(text, header):
    try:
        games, message = parse_games(header + text, "games"), "games"
    except InputError as error:
        games, message = [None], str(error)
    assert games
    assert message.startswith("games")


@pytest.mark.parametrize(
    "text",
    [
        "ziel,zahl1,zahl2\n24,3,8",
        "ziel zahl1 zahl2\n24 3 8",
        "Target (100-999),a,b\n24,3,8",
        "target first second\n24 3 8",
        "first;second;Target;points\n3;8;24;10",
        "n1,n2,n3,result\n3,8,9,24",
        'target,tiles\n24,"3, 8, 9"',
        "id,tiles,target\n1,3,8,9,24",
    ],
)
def test_a_header_that_is_not_understood_is_never_skipped(text):
    with pytest.raises(
        InputError, match=r"games:1: the header does not .*; name one column target"
    ):
        parse_games(text, "games")
