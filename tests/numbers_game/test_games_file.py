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
        f"Tirages d'été 2024\n\nt1,t2,t3,t4,t5,t6,target\n,,,,\n{CLEAN}".encode("latin-1"),
        f"Tile 1;Tile 2;Tile 3;Tile 4;Tile 5;Tile 6;Target\n{CLEAN}".encode(),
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
        ("tile1,tile2,tile3\n50,5,10", r"games:1: the header has no column for the target"),
        ("id,a,b,c\n1,50,5,10", r"games:1: the header has no column for the target"),
        ("t1,t2,target,total\n50,5,10,55", r"games:1: two columns could be the target"),
        ("t1,t2,t3,target\n25,50,75", r"games:2: the row has 3 columns, but the header has 4"),
        ("t1 t2 t3 target\n25 50 75", r"games:2: the row has 3 columns"),
        ("t1,t2,target\n1,25,50,75", r"games:2: the row has 4 columns"),
        ("target,t1,t2\n50 5 10 2", r"games:2: the row has 4 columns"),
        ('t1,t2,t3,target\n10,100,5,"1,005"', r"games:2: '1,005' is not a whole number"),
        ('10,100,5,"1,005"', r"games:1: '1,005'"),
        ("10 100 5 1,005", r"games:1: '1,005'"),
        ("10;100;5;1\xa0500", r"games:1: '1.xa0500'"),
        ("2,5;4;10", r"games:1: '2,5'"),
        ("name,t1,t2,target\nAnn Lee,x,y,10\nBob,1,2,3", r"games:2: 'x'"),
        pytest.param(
            "\n".join(f"some prose {'x' * n}" for n in range(999)), "games:101: ", id="prose"
        ),
        pytest.param("1 " * 9999, "games:1: the row is over the limit", id="long"),
        ("t1,t2,t3,target\n50,5,10,", r"games:2: the target's column is empty"),
        ("#N/A,50,5,10\n1 2 3", r"games:1: '#N/A'"),
        ("50,5,10,#DIV/0!", r"games:1: '#DIV/0!'"),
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
        "first;second;third;Target;player\n3,0;8,0;9,0;24,0;Ann",
        'name,t1,t2,t3,t4,cible\n"Final #2, the very best of them",3,8,9,,24',
        "n1,n2,n3,result\n3,8,9,24 # easy",
        'target,tiles\n24,"3, 8, 9"',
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


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("3,,8,9,24", "games:1: a cell among the tiles is empty"),
        ("a,b,c,d,target\n,3,8,9,24", "games:2: a cell among the tiles is empty"),
        ("week,a,b,c,target\n7,3,8,9,24", "games:1: the column 'week' is not read"),
        ("a,b,c,d,target\n3 8 9 24", "games:2: the row has 4 columns, but the header has 5"),
    ],
)
def test_what_may_be_a_slip_gets_a_warning(text, warning, capsys):
    assert parse_games(text, "games") == [Game([3, 8, 9], 24)]
    assert capsys.readouterr().err.startswith(f"warning: {warning}")


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(("last", "is_doubtful"), [(100, True), (101, False)])
def test_six_tiles_and_an_empty_cell_may_lack_their_target(delimiter, last, is_doubtful, capsys):
    row = f"1,2,3,4,5,{last},".replace(",", delimiter)
    assert parse_games(row, "games") == [Game([1, 2, 3, 4, 5], last)]
    assert ("is the target missing?" in capsys.readouterr().err) == is_doubtful


@given(st.text(alphabet='0123456789 ,;\t\n#"-.xé²', max_size=60), HEADERS)
def test_any_text_gives_games_or_a_clear_error(text, header):
    try:
        games, message = parse_games(header + text, "games"), "games"
    except InputError as error:
        games, message = [None], str(error)
    assert games
    assert message.startswith("games")


@pytest.mark.parametrize("header", ["ziel,zahl1,zahl2", "Target (100-999),a,b"])
def test_a_header_that_ends_with_tiles_and_names_no_target_gets_a_warning(header, capsys):
    assert parse_games(f"{header}\n24,3,8", "games") == [Game([24, 3], 8)]
    assert "games:1: no column is named target" in capsys.readouterr().err
