from tests.released.support import CHECKSUMS, RELEASES, checksum_line, frozen_files


def test_no_frozen_file_is_changed_added_or_removed():
    """Each stands for what users have kept. Only a new file's line may go into checksums.txt."""
    assert "0.1.0" in [folder.name for folder in RELEASES]
    assert set(map(checksum_line, frozen_files())) == set(CHECKSUMS.read_text().splitlines())
