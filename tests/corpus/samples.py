"""A small source of each kind."""

import io
import tarfile

TEXT = "上の猫が鳴いた。\n犬は庭を走る。\n"
TOKENS = "上 の 猫 が 鳴い た 。 犬 は 庭 を 走る 。".split()  # noqa: SIM905

AOZORA = """猫の話
――ある冬――
山の人
川の人訳

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
-------------------------------------------------------

［＃５字下げ］一［＃「一」は中見出し］
　白い｜小猫《こねこ》が目を※［＃「目＋爭」、第3水準1-88-85］《みは》る［＃「※［＃「目＋爭」、第3水準1-88-85］る」に傍点］。
※［＃始め二重山括弧、1-1-52］※［＃「口＋世」、U+546D、12-3］※［＃終わり二重山括弧、1-1-53］※［＃「猫＋犬」、13-4］

底本：「猫の本」
　　　1990（平成2）年1月1日発行
初出：「猫」
　　　1925（大正14）年1月
青空文庫作成ファイル：
"""

CONLLU = """# newdoc id = one
# text = Cats don't.
1\tCats\tcat\tNOUN\tNNS\tNumber=Plur\t0\troot\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tdo\tdo\tAUX\tVBP\t_\t1\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t1\tadvmod\t_\t_
3.1\tbark\tbark\tVERB\t_\t_\t_\t_\t_\t_
4\t.\t.\tPUNCT\t.\t_\t1\tpunct\t_\t_

1\tDogs\tdog\tNOUN\tNNS\t_\t0\troot\t_\t_
2\tdo\tdo\tAUX\tVBP\t_\t1\taux\t_\t_
3\twell-being\twell-being\tNOUN\tNN\t_\t1\tobj\t_\t_

# newdoc id = two
1\t走っ\t走る\tVERB\t動詞-一般-五段-ラ行\t_\t0\troot\t_\tUnidicInfo=ハシル,走る,走っ,走る
"""


def bccwj(sample, mark, surface, lemma):
    cells = ["PB", sample, "10", "20", "10", "10", "20", "0", "1", mark, "1", "2", lemma, "ヨミ"]
    cells += ["", "和", "名詞-普通名詞-一般", "", "", "", "", surface, surface, surface, ""]
    return "\t".join(cells) + "\n"


def tarred(members, mode="w:xz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()
