import pytest

from readroom.errors import ReadroomError
from readroom.region import Region
from readroom.settings import Settings, load_settings


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("eu", Region.EU),
        (" EEA ", Region.EU),
        ("de", Region.EU),
        ("UE", Region.EU),
        ("NO", Region.EU),
        ("US", Region.OTHER),
        ("Other", Region.OTHER),
    ],
)
def test_a_region_is_a_word_or_a_country(text, region):
    assert Settings(region=text).region == region


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REGION", "Germany"),
        ("REGION", "XX"),
        ("PUBLIC_URL", "https://a.edu:port"),
        ("PUBLIC_URL", "https://me:secret@a.edu"),
        ("PUBLIC_URL", "example.edu"),
        ("PUBLIC_URL", "https://example.edu/app"),
        ("SECRET_KEY", "short"),
        ("PROXIES", "many"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"READROOM_{name}", value)
    with pytest.raises(ReadroomError, match=f"^READROOM_{name}: "):
        load_settings()


def test_the_public_url_is_spelled_as_browsers_spell_an_origin():
    assert (
        Settings(public_url="HTTPS://Class.Example.edu:443/").public_url
        == "https://class.example.edu"
    )


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    first, again, other = (Settings(data_dir=tmp_path / name).kept_secret_key() for name in "aab")
    assert first == again != other
    assert (tmp_path / "a" / "secret_key").stat().st_mode & 0o077 == 0
