"""Every tool reads a file in the one encoding that was found for it, and `status` names it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from index_support import set_personal

from scrooge.indexer.base.decode import decode, unreadable
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")
PROSE = {
    "cp1251": "Возвращает приветствие для нового пользователя магазина.",
    "cp1252": "Größe für Müller",
    "cp932": "倉庫の在庫を数えて、結果を画面に表示する表",  # its last byte is a backslash
    "gbk": "计算订单的总价并返回结果。",
    "utf-16": "Привет, 世界",
    "utf-8": "Sends café as charset=cp1252",
}


@pytest.mark.parametrize("padding", [0, 100])
def test_each_encoding_is_read_and_named(repo, home, padding):
    set_personal(home)
    rest = "".join(f"def other_{n}(value):\n    return value + {n}\n" for n in range(padding))
    for at, (encoding, prose) in enumerate(PROSE.items()):
        text = f'def greet{at}():\n    return "{prose}"\n'
        repo.write({f"{at}.py": (rest + text).encode(encoding)})
    repo.commit()
    for at, prose in enumerate(PROSE.values()):
        assert f'"{prose}"' in repo.ask(Source(symbol=f"greet{at}")).content
        assert [each["path"] for each in repo.ask(Grep(pattern=prose)).data["files"]] == [
            f"{at}.py"
        ]
    status = repo.ask(Status())
    named = [{"path": f"{at}.py", "encoding": name} for at, name in enumerate(PROSE)][:-1]
    assert (status.data["encodings"], status.data["skipped"]) == (named, [])
    assert "not UTF-8: 5 files\n  0.py: cp1251\n" in status.content


@pytest.mark.parametrize("text", ["foo_*\n", "*~\n.*\n", "x = '─│┌┐'\n", "✓✗→←\n", "# ½\nx = 1\n"])
def test_symbols_do_not_turn_utf_8_into_anything_else(text):
    assert decode(text.encode()) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_any_text_in_utf_8_is_read_as_it_is(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("word", ["café", "naïve", "Müller", "déjà vu"])
def test_one_accent_in_latin_1(word):
    assert decode(f"# {word}\nx = 1\n".encode("latin-1")) == f"# {word}\nx = 1\n"


CODE = "".join(f"def other_{n}(value):\n    return value + {n}\n" for n in range(100))
COMMENTS = {
    "cp1252": "Hyvää päivää|« élève » n°1|São Paulo",
    "cp1251": "Ошибка|Проверка прав доступа|Если ошибка, то пусто",
    "cp932": "ユーザーの権限を確認する|設定を保存する|初期化処理",
    "gbk": "获取用户信息|初始化|找不到配置文件，使用默认值",
    "euc_kr": "사용자 권한을 확인합니다|파일을 찾을 수 없습니다|설정을 저장한다",
    "big5": "計算訂單的總價並返回結果|找不到設定檔，使用預設值|檢查權限",
    "euc_jp": "ユーザーの権限を確認する|ファイルを開いて内容を読み込みます。|設定を保存する",
}


@pytest.mark.parametrize("encoding", COMMENTS)
def test_a_few_comments_in_a_long_file(encoding):
    text = "".join(f"# {comment}\n{CODE}" for comment in COMMENTS[encoding].split("|"))
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("padding", [b"", b"\n"])
@pytest.mark.parametrize(
    "data",
    [f"# “quoted” ‘x’ 日本語\n{CODE}".encode() + b"# \xa9 2020\n", CODE.encode("utf-16")],
    ids=["utf-8", "utf-16"],
)
def test_a_stray_byte_never_costs_the_code(data, padding):
    assert not unreadable(data + padding) and CODE in decode(data + padding)
