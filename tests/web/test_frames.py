"""What a phone can reach, and the frames that it posts."""

import io
import ssl
from datetime import timedelta

import httpx
import numpy as np
import pytest
from cryptography import x509
from PIL import Image

from dicecam.capture.browser import BrowserSource, DisplacedError
from dicecam.capture.pictures import encode_jpeg
from dicecam.web.certificate import certificate_file
from tests.filming import go_first, picture
from tests.web.live_table import PATIENCE_S


def grey(level, shape=(48, 64)):
    return encode_jpeg(np.full((*shape, 3), level, np.uint8))


def saved(size, file_format):
    Image.new("L", size).save(file := io.BytesIO(), file_format)
    return file.getvalue()


@pytest.fixture
def phone(live):
    """It trusts only the certificate that dicecam has kept."""
    live.api.patch("/settings", json={"source": "browser", "phone": True, "rules": "total"})
    address = httpx.URL(live.api.get("/phone").json()[0]["address"])
    trust = ssl.create_default_context(cafile=live.home / "phone-certificate.pem")
    site, token = f"https://{address.netloc.decode()}", address.params["token"]
    headers = {"Authorization": f"Bearer {token}", "Origin": site}
    with httpx.Client(
        base_url=site, headers=headers, verify=trust, trust_env=False, timeout=PATIENCE_S
    ) as it:
        yield it


def test_dicecam_listens_for_a_phone_only_while_one_is_chosen(live, phone):
    assert phone.get("/camera").is_success
    for change in ({"phone": False}, {"phone": True, "source": live.camera.address}):
        live.api.patch("/settings", json=change).raise_for_status()
        assert live.api.get("/phone").json() == []
        with pytest.raises(httpx.ConnectError):
            httpx.get(phone.base_url.join("/camera"), verify=False, trust_env=False)


def test_a_sleeping_phone_is_hung_up_on_without_an_error(live, phone, capfd, caplog):
    # The client keeps this connection, and does not answer when it is closed.
    assert phone.get("/camera").is_success

    live.api.patch("/settings", json={"phone": False}).raise_for_status()

    assert "graceful shutdown" not in capfd.readouterr().err + caplog.text


def test_a_phone_sends_frames_and_sees_public_verdicts_and_nothing_else(live, phone):
    for path in ("/", "/api/state", "/api/token", "/api/rolls", "/api/camera.jpg"):
        assert phone.get(path, params={"token": live.tokens.control}).status_code == 404
    assert phone.post("/api/frames", params={"token": "wrong"}, content=grey(9)).status_code == 401
    assert phone.post("/api/frames", params={"token": live.tokens.view}, content=grey(9)).status_code == 403

    frame = encode_jpeg(picture((go_first("red", 36, 0),)))

    def receipt():
        return phone.post("/api/frames", content=frame).json()

    live.wait_until(lambda: receipt()["dice"])
    public = live.api.post("/rolls", json={"dice": "d20=17"}).json()
    assert receipt()["verdict"]["headline"] == public["headline"]
    live.api.post("/do/hold")
    held = live.api.post("/rolls", json={"dice": "d20=3"}).json()
    assert (receipt()["dice"], receipt()["verdict"]["headline"]) == ([], public["headline"])
    live.api.post("/do/reveal")
    assert receipt()["verdict"]["headline"] == held["headline"] != public["headline"]


def test_a_bad_frame_is_refused_with_its_cause(live, phone):
    refusals = [
        (b"", "not a picture"),
        (b"my shopping list", "not a picture"),
        (saved((64, 64), "PNG"), "send one JPEG"),
        (encode_jpeg(picture())[:3000], "cut short"),
        (saved((8, 8), "JPEG"), "too small"),
        (saved((7000, 6000), "JPEG"), "more than 40 megapixels"),
        (grey(9) + bytes(2_000_000), "the limit is 2 MB"),
    ]
    for body, cause in refusals:
        answer = phone.post("/api/frames", content=body)
        assert answer.is_client_error
        assert cause in answer.json()["error"]
    assert live.session.feed.newest is None
    assert phone.post("/api/frames", content=grey(9)).is_success


def test_a_slow_reader_gets_the_newest_frame_and_hears_of_a_rotation():
    source = BrowserSource(lambda status: None)
    frames = source.frames()
    for level in (50, 100, 150):
        source.put(grey(level))
    assert (frame := next(frames)).picture.max() == 150
    assert not frame.after_gap
    for level in (200, 250):
        source.put(grey(level, (64, 48)))
    assert (frame := next(frames)).picture.max() == 250
    assert frame.after_gap


def test_the_page_that_started_last_is_the_camera():
    source = BrowserSource(lambda status: None)
    source.put(grey(50), "first")
    source.put(grey(100), "second")
    with pytest.raises(DisplacedError):
        source.put(grey(50), "first")
    assert next(source.frames()).picture.max() == 100


def test_the_certificate_suits_an_iphone_and_is_kept_while_it_fits(tmp_path):
    path = tmp_path / "certificate.pem"
    path.write_text("damaged")
    first = certificate_file(path, ["192.0.2.1"]).read_bytes()
    assert certificate_file(path, ["192.0.2.1"]).read_bytes() == first
    made = x509.load_pem_x509_certificate(certificate_file(path, ["192.0.2.2"]).read_bytes())
    names = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {str(name.value) for name in names} == {"192.0.2.1", "192.0.2.2"}
    uses = made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert x509.oid.ExtendedKeyUsageOID.SERVER_AUTH in uses
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
