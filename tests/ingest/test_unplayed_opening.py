"""GNU Backgammon's .mat does not say who saw an opening roll and resigned."""

ROOT = "(;FF[4]GM[6]MI[length:3][game:{}][ws:{}][bs:0]PW[ana]PB[bob]RE[W+{}R]"
SGF = ROOT.format(0, 0, 1) + ";PL[B]DI[52])" + ROOT.format(1, 1, 2) + ";W[31hefe];B[42qusu])"
MAT = """\
 3 point match

 Game 1
 ana : 0                        bob : 0
  1) 52:       Wins 1 point

 Game 2
 ana : 1                        bob : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
      Wins 2 points
"""


def test_its_export_is_still_a_copy_of_the_sgf(cli, tmp_path):
    for name, text in {"a.sgf": SGF, "a.mat": MAT}.items():
        (tmp_path / name).write_text(text)
        cli("ingest", tmp_path / name)
    assert cli("query", "select rolls from matches", "--json").json == [{"rolls": 3}]
