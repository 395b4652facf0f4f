import os
import shutil

import pytest

from recalld.projects.locate import project_of
from recalld.projects.repository import is_bare, working_trees
from tests.support.publishing import worktree


def locate(home, directory):
    return project_of(str(directory), home.path)


def test_subdirectories_links_and_worktrees_are_one_project(home):
    root = home.repository(files={"src/app.py": ""})
    linked = worktree(home, root)
    (home.path / "shortcut").symlink_to(root / "src")
    for directory in (
        root,
        root / "src",
        root / "deleted/since",
        linked / "src",
        home.path / "shortcut",
    ):
        assert locate(home, directory) == str(root)
    assert working_trees(root) == [root, linked]


def test_a_submodule_and_its_worktrees_are_a_project_of_their_own(home):
    root, library = home.repository(), home.repository("library")
    home.git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor")
    home.git(root / "vendor", "worktree", "add", "-q", home.path / "elsewhere")
    assert locate(home, root / "vendor") == str(root / "vendor")
    assert locate(home, home.path / "elsewhere") == str(root / "vendor")


def test_the_worktrees_of_a_bare_repository_belong_to_the_oldest(home):
    bare = home.path / "shop.git"
    home.git(home.path, "clone", "-q", "--bare", home.repository(), bare)
    trees = [home.path / "older", home.path / "newer"]
    for created, tree in enumerate(trees, 1):
        home.git(bare, "worktree", "add", "-q", tree)
        os.utime(bare / "worktrees" / tree.name / "commondir", (created, created))
    assert {locate(home, tree) for tree in trees} == {str(trees[0])}
    assert working_trees(trees[0]) == trees
    assert [is_bare(folder) for folder in (bare, *trees)] == [True, False, False]


def test_without_git_the_nearest_claude_folder_decides_and_home_never_does(home):
    home.git(home.path, "init", "-q")
    for folder in (".claude", "notes/.claude", "notes/2026/drafts", "plain/inner"):
        (home.path / folder).mkdir(parents=True)
    assert locate(home, home.path / "notes/2026/drafts") == str(home.path / "notes")
    assert locate(home, home.path / "plain/inner") == str(home.path / "plain/inner")
    assert locate(home, home.path) == str(home.path)


def test_a_directory_that_is_gone_is_its_own_project(home):
    assert locate(home, "/no/such/place") == "/no/such/place"


@pytest.mark.parametrize("directory", ["", "relative/path", "C:\\Users\\ana", "/a\0b", "/\ud83d"])
def test_an_unusable_directory_has_no_project(home, directory):
    assert locate(home, directory) == ""


def test_a_worktree_counts_only_if_it_names_the_repository_back(home):
    root, other = home.repository(), home.repository("other")
    shutil.rmtree(worktree(home, root, "removed"))
    home.write(root / ".git/worktrees/claimed/gitdir", f"{other}/.git\n")
    assert working_trees(root) == [root]
