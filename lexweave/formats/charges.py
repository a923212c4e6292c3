"""Several charges in one cell. 、 stands between charges, but also inside one, as in 走私、贩卖、运输、制造毒品."""

import re

# Common offences of the Criminal Law, each complete as it stands.
_OFFENCES = frozenset(
    re.findall(
        r"\S+",
        """
        盗窃 诈骗 抢劫 抢夺 侵占 职务侵占 挪用资金 挪用公款 敲诈勒索 故意毁坏财物 破坏生产经营 拒不支付劳动报酬
        故意杀人 故意伤害 过失致人死亡 过失致人重伤 强奸 猥亵儿童 强制猥亵 强制猥亵、侮辱 非法拘禁 绑架 拐卖妇女、儿童
        侮辱 诽谤 诬告陷害 重婚 虐待 遗弃 非法侵入住宅 侵犯公民个人信息 放火 失火 爆炸 投放危险物质 交通肇事 危险驾驶
        以危险方法危害公共安全 重大责任事故 非法持有枪支 非法持有、私藏枪支、弹药 合同诈骗 信用卡诈骗 集资诈骗 贷款诈骗
        保险诈骗 票据诈骗 非法经营 强迫交易 串通投标 洗钱 逃税 非法吸收公众存款 妨害信用卡管理 假冒注册商标 虚开发票
        销售假冒注册商标的商品 生产、销售伪劣产品 生产、销售假药 生产、销售有毒、有害食品 组织、领导传销活动
        走私普通货物、物品 妨害公务 袭警 招摇撞骗 聚众斗殴 寻衅滋事 赌博 开设赌场 伪证 妨害作证 脱逃 窝藏、包庇
        帮助信息网络犯罪活动 掩饰、隐瞒犯罪所得 掩饰、隐瞒犯罪所得、犯罪所得收益 拒不执行判决、裁定 非法行医 污染环境
        组织、领导、参加黑社会性质组织 伪造、变造、买卖国家机关公文、证件、印章 非法采矿 非法狩猎 盗伐林木 滥伐林木
        非法占用农用地 贩卖毒品 走私、贩卖、运输、制造毒品 非法持有毒品 容留他人吸毒 组织卖淫 引诱、容留、介绍卖淫
        贪污 受贿 行贿 单位行贿 非国家工作人员受贿 巨额财产来源不明 滥用职权 玩忽职守 徇私枉法
        """,
    )
)
_MOST_PARTS = max(offence.count("、") for offence in _OFFENCES) + 1
# 罪 ends the name of an offence, and 纠纷 that of a civil cause of action.
_AFTER_NAME = re.compile(r"(?:(?<=[^犯]罪)|(?<=纠纷))\s*[、，,]|(?<=[\u4e00-\u9fff])\s*[;；]")


def split_charges(entry: str) -> list[str]:
    """Where it is not sure that there are several, the entry stays whole."""
    return [charge for piece in _AFTER_NAME.split(entry) for charge in _offences(piece) or [piece]]


def _offences(text: str) -> list[str]:
    """Empty unless all of it is known offences, since 盗窃、侮辱尸体 only begins like one."""
    parts, found = re.split(r"\s*[、，,]\s*", text.strip()), []
    while parts:
        names = ("、".join(parts[:length]) for length in range(_MOST_PARTS, 0, -1))
        if not (name := next((name for name in names if name.removesuffix("罪") in _OFFENCES), "")):
            return []
        found.append(name)
        parts = parts[name.count("、") + 1 :]
    return found
