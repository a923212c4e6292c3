"""The names and citation forms of the codes of the United States, as data. `law_names` looks them up."""

# The postal code, the state, its abbreviations, its code's name, that code's citation form, and its initials.
# A form without a § is followed by one. Names made of the state and words such as "Rev. Stat." need no entry.
STATES = (
    ("al", "Alabama", "Ala.", "Code of Alabama", "Ala. Code", ""),
    ("ak", "Alaska", "Alas.", "Alaska Statutes", "Alaska Stat.", "AS"),
    ("az", "Arizona", "Ariz.", "Arizona Revised Statutes", "Ariz. Rev. Stat.", "ARS"),
    ("ar", "Arkansas", "Ark.", "Arkansas Code", "Ark. Code Ann.", "ACA"),
    ("ca", "California", "Cal.|Calif.", "California Codes", "Cal. Code", ""),
    ("co", "Colorado", "Colo.", "Colorado Revised Statutes", "Colo. Rev. Stat.", "CRS CRSA"),
    ("ct", "Connecticut", "Conn.", "Connecticut General Statutes", "Conn. Gen. Stat.", "CGS CGSA"),
    ("de", "Delaware", "Del.", "Delaware Code", "Del. Code Ann. tit. {title}, § {number}", "DelC"),
    ("dc", "District of Columbia", "Washington DC", "D.C. Code", "D.C. Code", ""),
    ("fl", "Florida", "Fla.", "Florida Statutes", "Fla. Stat.", "FS FSA"),
    ("ga", "Georgia", "", "Official Code of Georgia", "Ga. Code Ann.", "OCGA"),
    ("hi", "Hawaii", "Haw.|Hawaiʻi", "Hawaii Revised Statutes", "Haw. Rev. Stat.", "HRS"),
    ("id", "Idaho", "", "Idaho Code", "Idaho Code", "IC"),
    ("il", "Illinois", "Ill.", "Illinois Compiled Statutes", "{title} Ill. Comp. Stat. {number}", "ILCS"),
    ("in", "Indiana", "Ind.", "Indiana Code", "Ind. Code", "IC"),
    ("ia", "Iowa", "", "Iowa Code", "Iowa Code", "ICA"),
    ("ks", "Kansas", "Kan.|Kans.", "Kansas Statutes", "Kan. Stat. Ann.", "KSA"),
    ("ky", "Kentucky", "", "Kentucky Revised Statutes", "Ky. Rev. Stat. Ann.", "KRS"),
    ("la", "Louisiana", "", "Louisiana Revised Statutes", "La. Stat. Ann.", "LSARS LaRS"),
    ("me", "Maine", "", "Maine Revised Statutes", "Me. Stat. tit. {title}, § {number}", "MRS MRSA"),
    ("md", "Maryland", "", "Maryland Code", "Md. Code Ann.", ""),
    ("ma", "Massachusetts", "Mass.", "Massachusetts General Laws", "Mass. Gen. Laws ch. {title}, § {number}", "MGL GL"),
    ("mi", "Michigan", "Mich.", "Michigan Compiled Laws", "Mich. Comp. Laws", "MCL MCLA MCLS"),
    ("mn", "Minnesota", "Minn.", "Minnesota Statutes", "Minn. Stat.", "MSA"),
    ("ms", "Mississippi", "Miss.", "Mississippi Code", "Miss. Code Ann.", "MCA"),
    ("mo", "Missouri", "", "Missouri Revised Statutes", "Mo. Rev. Stat.", "RSMo VAMS"),
    ("mt", "Montana", "Mont.", "Montana Code", "Mont. Code Ann.", "MCA"),
    ("ne", "Nebraska", "Neb.|Nebr.", "Nebraska Revised Statutes", "Neb. Rev. Stat.", "RRS"),
    ("nv", "Nevada", "Nev.", "Nevada Revised Statutes", "Nev. Rev. Stat.", "NRS"),
    ("nh", "New Hampshire", "", "New Hampshire Revised Statutes", "N.H. Rev. Stat. Ann.", "RSA NHRSA"),
    ("nj", "New Jersey", "", "New Jersey Statutes", "N.J. Stat. Ann.", "NJSA NJS"),
    ("nm", "New Mexico", "N. Mex.", "New Mexico Statutes", "N.M. Stat. Ann.", "NMSA"),
    ("ny", "New York", "", "Consolidated Laws of New York", "N.Y. Laws", ""),
    ("nc", "North Carolina", "", "North Carolina General Statutes", "N.C. Gen. Stat.", "NCGS NCGSA GS"),
    ("nd", "North Dakota", "", "North Dakota Century Code", "N.D. Cent. Code", "NDCC"),
    ("oh", "Ohio", "", "Ohio Revised Code", "Ohio Rev. Code Ann.", "ORC RC"),
    ("ok", "Oklahoma", "Okla.", "Oklahoma Statutes", "Okla. Stat. tit. {title}, § {number}", "OS OSA"),
    ("or", "Oregon", "Ore.", "Oregon Revised Statutes", "Or. Rev. Stat.", "ORS"),
    ("pa", "Pennsylvania", "Penn.", "Pennsylvania Statutes", "{title} Pa. Cons. Stat. § {number}", "PaCS PaCSA"),
    ("ri", "Rhode Island", "", "Rhode Island General Laws", "R.I. Gen. Laws", "RIGL GL"),
    ("sc", "South Carolina", "", "South Carolina Code", "S.C. Code Ann.", ""),
    ("sd", "South Dakota", "", "South Dakota Codified Laws", "S.D. Codified Laws", "SDCL"),
    ("tn", "Tennessee", "Tenn.", "Tennessee Code", "Tenn. Code Ann.", "TCA"),
    ("tx", "Texas", "Tex.", "Texas Statutes", "Tex. Stat.", ""),
    ("ut", "Utah", "", "Utah Code", "Utah Code Ann.", "UCA"),
    ("vt", "Vermont", "", "Vermont Statutes", "Vt. Stat. Ann. tit. {title}, § {number}", "VSA"),
    ("va", "Virginia", "", "Code of Virginia", "Va. Code Ann.", ""),
    ("wa", "Washington", "Wash.", "Revised Code of Washington", "Wash. Rev. Code", "RCW RCWA"),
    ("wv", "West Virginia", "W. Va.", "West Virginia Code", "W. Va. Code", "WVC"),
    ("wi", "Wisconsin", "Wis.|Wisc.", "Wisconsin Statutes", "Wis. Stat.", "WSA"),
    ("wy", "Wyoming", "Wyo.", "Wyoming Statutes", "Wyo. Stat. Ann.", "WS"),
)

# The name, the citation form, and other names.
FEDERAL = (
    ("United States Code", "{title} U.S.C. § {number}", "USC|USCA|USCS|US Code"),
    ("Code of Federal Regulations", "{title} C.F.R. § {number}", "CFR|eCFR"),
)

# Where each subject counts its sections anew: the citation form, and for each its name, abbreviation and other names.
SUBJECTS = {
    "ca": (
        "Cal. {}",
        """Business and Professions Code|Bus. & Prof. Code|BPC; Civil Code|Civ. Code;
        Code of Civil Procedure|Civ. Proc. Code|Code Civ. Proc.|Civil Procedure Code|CCP; Commercial Code|Com. Code;
        Corporations Code|Corp. Code; Education Code|Educ. Code|Ed. Code|EDC; Elections Code|Elec. Code;
        Evidence Code|Evid. Code; Family Code|Fam. Code; Financial Code|Fin. Code;
        Fish and Game Code|Fish & Game Code|Fish & G. Code|FGC; Food and Agricultural Code|Food & Agric. Code|FAC;
        Government Code|Gov't Code|Gov. Code; Harbors and Navigation Code|Harb. & Nav. Code|HNC;
        Health and Safety Code|Health & Safety Code|Health & Saf. Code|HSC; Insurance Code|Ins. Code;
        Labor Code|Lab. Code; Military and Veterans Code|Mil. & Vet. Code|MVC; Penal Code|Penal Code|Pen. Code;
        Probate Code|Prob. Code; Public Contract Code|Pub. Cont. Code|PCC; Public Resources Code|Pub. Res. Code|PRC;
        Public Utilities Code|Pub. Util. Code|PUC; Revenue and Taxation Code|Rev. & Tax. Code|RTC;
        Streets and Highways Code|Sts. & High. Code|Sts. & Hy. Code|SHC;
        Unemployment Insurance Code|Unemp. Ins. Code|UIC; Vehicle Code|Veh. Code; Water Code|Water Code|Wat. Code;
        Welfare and Institutions Code|Welf. & Inst. Code|WIC""",
    ),
    "la": (
        "La. {}",
        """Civil Code|Civ. Code Ann. art. {number}; Children's Code|Child. Code Ann. art. {number};
        Code of Civil Procedure|Code Civ. Proc. Ann. art. {number}; Code of Evidence|Code Evid. Ann. art. {number};
        Code of Criminal Procedure|Code Crim. Proc. Ann. art. {number}""",
    ),
    "md": (
        "Md. Code Ann., {}",
        """Agriculture|Agric.; Business Regulation|Bus. Reg.; Commercial Law|Com. Law; Criminal Law|Crim. Law;
        Corporations and Associations|Corps. & Ass'ns; Correctional Services|Corr. Servs.; Education|Educ.;
        Courts and Judicial Proceedings|Cts. & Jud. Proc.; Criminal Procedure|Crim. Proc.; Election Law|Elec. Law;
        Environment|Env't; Estates and Trusts|Est. & Trusts; Family Law|Fam. Law; Health-General|Health-Gen.;
        Health Occupations|Health Occ.; Human Services|Hum. Servs.; Insurance|Ins.; Labor and Employment|Lab. & Empl.;
        Natural Resources|Nat. Res.; Public Safety|Pub. Safety; Real Property|Real Prop.;
        State Government|State Gov't; Tax-General|Tax-Gen.; Tax-Property|Tax-Prop.; Transportation|Transp.""",
    ),
    "ny": (
        "N.Y. {}",
        """Agriculture and Markets Law|Agric. & Mkts. Law; Banking Law|Banking Law; Civil Rights Law|Civ. Rights Law;
        Business Corporation Law|Bus. Corp. Law|BCL; Civil Practice Law and Rules|C.P.L.R. {number};
        Correction Law|Correct. Law; Criminal Procedure Law|Crim. Proc. Law|Crim. Pro.|CPL;
        Domestic Relations Law|Dom. Rel. Law|DRL; Education Law|Educ. Law; Election Law|Elec. Law;
        Environmental Conservation Law|Env't Conserv. Law|ECL; Executive Law|Exec. Law;
        Estates, Powers and Trusts Law|Est. Powers & Trusts Law|EPTL; Family Court Act|Fam. Ct. Act|FCA;
        General Business Law|Gen. Bus. Law|GBL; General Municipal Law|Gen. Mun. Law; Insurance Law|Ins. Law;
        General Obligations Law|Gen. Oblig. Law|GOL; Judiciary Law|Jud. Law; Labor Law|Lab. Law;
        Mental Hygiene Law|Mental Hyg. Law; Penal Law|Penal Law; Public Health Law|Pub. Health Law|PHL;
        Public Officers Law|Pub. Off. Law; Real Property Law|Real Prop. Law|RPL; Social Services Law|Soc. Serv. Law;
        Tax Law|Tax Law; Vehicle and Traffic Law|Veh. & Traf. Law|VTL; Workers' Compensation Law|Workers' Comp. Law""",
    ),
    "tx": (
        "Tex. {}",
        """Agriculture Code|Agric. Code Ann.; Alcoholic Beverage Code|Alco. Bev. Code Ann.;
        Business and Commerce Code|Bus. & Com. Code Ann.; Business Organizations Code|Bus. Orgs. Code Ann.;
        Civil Practice and Remedies Code|Civ. Prac. & Rem. Code Ann.; Education Code|Educ. Code Ann.;
        Code of Criminal Procedure|Code Crim. Proc. Ann. art. {number}; Election Code|Elec. Code Ann.;
        Estates Code|Est. Code Ann.; Family Code|Fam. Code Ann.; Finance Code|Fin. Code Ann.;
        Government Code|Gov't Code Ann.; Health and Safety Code|Health & Safety Code Ann.;
        Human Resources Code|Hum. Res. Code Ann.; Insurance Code|Ins. Code Ann.; Labor Code|Lab. Code Ann.;
        Local Government Code|Loc. Gov't Code Ann.; Natural Resources Code|Nat. Res. Code Ann.;
        Occupations Code|Occ. Code Ann.; Parks and Wildlife Code|Parks & Wild. Code Ann.; Penal Code|Penal Code Ann.;
        Probate Code|Prob. Code Ann.; Business Corporation Act|Bus. Corp. Act Ann. art. {number};
        Revised Civil Statutes|Rev. Civ. Stat. Ann. art. {number};
        Property Code|Prop. Code Ann.; Tax Code|Tax Code Ann.; Transportation Code|Transp. Code Ann.;
        Utilities Code|Util. Code Ann.; Water Code|Water Code Ann.""",
    ),
}
